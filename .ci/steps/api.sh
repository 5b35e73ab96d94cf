#!/usr/bin/env bash
# The public interfaces must be those that api/ records.
set -euo pipefail
.ci/apt gcc libc6-dev
. .ci/node

go vet -C tools ./api
scripts/api
