#!/usr/bin/env bash
# A short soak. docs/performance.md has the command for the long one.
set -euo pipefail
go test -tags e2e -count 1 -v ./e2e/soak
