#!/usr/bin/env bash
# Lints and type-checks all JavaScript, and drives the viewer in Chromium.
set -euo pipefail
command -v npm >/dev/null || .ci/apt nodejs npm
command -v chromium >/dev/null || .ci/apt chromium
# tsc needs the types of every package's dependencies.
git ls-files '*package-lock.json' | while read -r lock; do
  npm ci --prefix "$(dirname "$lock")" --ignore-scripts --no-audit --no-fund
done
npm run check
node --test e2e/viewer/viewer.test.js
