#!/usr/bin/env bash
# The public interfaces must be those that api/ records, and the generated files current.
set -euo pipefail
.ci/apt gcc libc6-dev
. .ci/node

go vet -C tools ./api ./bindgen
go run -C tools ./bindgen -check
go test -C tools ./api ./bindgen
scripts/api
