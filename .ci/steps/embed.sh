#!/usr/bin/env bash
# The npm package, the example games in Chromium, and every language in one room.
set -euo pipefail
command -v npm >/dev/null || .ci/apt nodejs npm
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt iproute2
npm ci --no-audit --no-fund

npm run build --workspace bindings/js
npm test --workspace bindings/js
go test -tags e2e -count 1 ./e2e/embed
