#!/bin/bash
# The engine must give the same bits on every processor, and its generated
# kernels must be current.
set -euo pipefail

.ci/apt qemu-user
. .ci/node

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "kernels are current"
kernels=(physics/internal/wide/kernels*)
sha256sum "${kernels[@]}" >"$scratch/sums"
go generate ./physics/internal/wide
sha256sum --check --quiet "$scratch/sums"
go vet -C physics/internal/wide/gen .

# A scene reaches only some of the arithmetic; this looks at all of it.
echo "no multiply is fused with an add"
for target in GOARCH=arm64 'GOARCH=amd64 GOAMD64=v3'; do
  # shellcheck disable=SC2086
  env $target go build -gcflags=-S ./physics/... 2>"$scratch/listing"
  grep -q 'physics.(\*World).Step STEXT' "$scratch/listing"
  if grep -E '\sV?FN?M(ADD|SUB)' "$scratch/listing"; then
    echo "with $target, wrap those products in float32()" >&2
    exit 1
  fi
done

echo "hashes agree"
tests=(-count=1 -run Golden ./physics)
go test -count=1 -run 'Golden|SameBits' ./physics
GOAMD64=v3 go test "${tests[@]}"
GOARCH=arm64 go test -exec qemu-aarch64 "${tests[@]}"
# A processor without AVX must be noticed, and get the Go kernels.
GOARCH=amd64 go test -exec 'qemu-x86_64 -cpu Nehalem' -count=1 -run GoldenSnapshot ./physics
# Go's wasm runner has little room for the environment.
runner=$(go env GOROOT)/lib/wasm/go_js_wasm_exec
GOOS=js GOARCH=wasm go test -exec "env -i PATH=$(dirname "$(command -v node)"):/usr/bin:/bin $runner" "${tests[@]}"
