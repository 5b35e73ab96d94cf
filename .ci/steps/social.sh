#!/usr/bin/env bash
# Lobbies and roles on real servers, and speech between Chromium, Chromium and libopus.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt iproute2 nats-server espeak-ng gcc libc6-dev pkg-config libopus-dev

# -short leaves out the long tests in virtual time, which go test ./... has run.
PATH=$PATH:/usr/sbin go test -tags e2e -count 1 -short ./e2e/social
