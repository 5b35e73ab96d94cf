#!/usr/bin/env bash
# Lints and type-checks all JavaScript, and drives the viewer in Chromium.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
npm ci --no-audit --no-fund
npm run check
node --test e2e/viewer/viewer.test.js
