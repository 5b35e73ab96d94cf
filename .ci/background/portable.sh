#!/usr/bin/env bash
# These systems need their own toolchains to link the library, but the Go packages must compile.
set -euo pipefail

mapfile -t packages < <(go list ./... | grep -vE '/(bindings|cmd|e2e|examples|internal|signaling)(/|$)')
for system in darwin android ios; do
  CGO_ENABLED=0 GOOS=$system GOARCH=arm64 go build "${packages[@]}"
done
