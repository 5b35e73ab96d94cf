#!/bin/bash
# Prediction must give the same bits on every processor: check the golden
# packets where multiplies are fused (arm64) and in wasm.
set -euo pipefail

.ci/apt qemu-user
. .ci/node

tests=(-count=1 -run 'Golden' ./internal/net/stream)
GOARCH=arm64 go test -exec qemu-aarch64 "${tests[@]}"
# Go's wasm runner has little room for the environment.
runner=$(go env GOROOT)/lib/wasm/go_js_wasm_exec
GOOS=js GOARCH=wasm go test -exec "env -i PATH=$(dirname "$(command -v node)"):/usr/bin:/bin $runner" "${tests[@]}"
