#!/bin/bash
# Invented rooms must pass, and each known shortcut, put in on purpose, must not.
set -euo pipefail

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
if ! go run ./cmd/baton fuzz --seeds 300 --max-failures 1 --shrink 1 --out "$out"; then
  tail -n +1 "$out"/*.scenario
  exit 1
fi
go test -count=1 -v -run TestEachShortcutIsCaught ./internal/dev/fuzz -mutate
go test -count=1 -v -run TestAMillionObjects ./internal/replica -objects 200000
