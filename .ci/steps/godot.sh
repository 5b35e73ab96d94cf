#!/usr/bin/env bash
# The Godot addon, in Godot: with Go and a browser, with another Godot, and in a simulated headset.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt gcc libc6-dev pkg-config libopus-dev iproute2 xvfb debian-archive-keyring

# This needs no Godot, so it is never skipped.
bindings/godot/build

# Only Debian unstable has Godot 4, and on some days that cannot be installed. Nothing else is a skip.
if ! root=$(.ci/debian unstable godot godot monado-service libopenxr1-monado mesa-vulkan-drivers libvulkan1 libgl1 libgl1-mesa-dri libopus0); then
  printf '%s\n' '' '################################################################' \
    '##  SKIPPED: Godot could not be installed from Debian unstable.' \
    '##  No test of the Godot addon has run. The cause is above.' \
    '################################################################' '' >&2
  exit 0
fi
PATH=$root/bin:$PATH BATON_XR_ROOT=$root go test -tags e2e -count 1 ./e2e/godot "$@"
