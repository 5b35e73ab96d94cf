#!/usr/bin/env bash
# The commands of docs/guide/install.md, outside the checkout.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt git gcc libc6-dev iproute2
. .ci/dotnet

go test -tags e2e -count 1 -timeout 20m -run '^TestInstalls$' ./e2e/install
