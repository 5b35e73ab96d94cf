#!/usr/bin/env bash
# The linter, also for the files that only WebAssembly builds.
set -euo pipefail

lint=$(go tool -modfile=tools/go.mod -n golangci-lint)
"$lint" run
GOOS=js GOARCH=wasm "$lint" run ./cmd/baton-wasm ./e2e/embed/probe/...
