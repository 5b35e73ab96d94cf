#!/usr/bin/env bash
# The npm package, the example games in Chromium, Chromium with Firefox, and a page on real hubs.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt iproute2 nftables firefox-esr
npm ci --no-audit --no-fund

npm run build --workspace bindings/js
npm test --workspace bindings/js
node --test examples/vr-room/games.test.js
go test -tags e2e -count 1 -timeout 20m -skip '^TestNative' ./e2e/embed # native.sh runs those
go test -tags e2e -count 1 ./e2e/three

.ci/apt nats-server
PATH=$PATH:/usr/sbin go test -tags e2e -count 1 ./e2e/hub
