#!/usr/bin/env bash
# What Unity needs: Boehm's collector, Mono, the package, and names that clash.
set -euo pipefail
.ci/apt gcc libc6-dev libgc-dev
. .ci/dotnet
# Debian's Mono cannot index a ReadOnlySpan, and its Boehm build crashes by itself.
PATH=$(.ci/conda mono=6.12 mono bin/mono-boehm):$PATH

go test -tags e2e -count 1 ./e2e/unity
