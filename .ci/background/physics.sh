#!/bin/bash
# The engine must give the same bits on every processor.
set -euo pipefail

.ci/apt qemu-user
. .ci/node

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

GOARCH=arm64 go vet ./physics/internal/wide
GOOS=js GOARCH=wasm go vet -tags baton_simd ./physics/internal/wide/...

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
go test -count=1 -run 'Golden|SameBits' ./physics
GOAMD64=v3 go test -count=1 -run Golden ./physics

# agree VECTOR TESTS FLAG... checks whether a processor gets vector code, and runs tests on it.
agree() {
  go test -count=1 "${@:3}" -run VectorCode ./physics/internal/wide -vector="$1"
  go test -count=1 "${@:3}" -run "$2" ./physics
}
GOARCH=arm64 agree true Golden -exec qemu-aarch64
GOARCH=amd64 agree false GoldenSnapshot -exec 'qemu-x86_64 -cpu Nehalem'
export GOOS=js GOARCH=wasm
agree true Golden -tags baton_simd -exec "node $PWD/bindings/js/exec.js"
# On amd64, Node.js has no SIMD without SSE4.1.
if [ "$(go env GOHOSTARCH)" = amd64 ]; then
  agree false GoldenSnapshot -tags baton_simd -exec "node --no-enable-sse4-1 $PWD/bindings/js/exec.js"
fi
# Without the tag, Go's own runner must do. It has little room for the environment.
runner=$(go env GOROOT)/lib/wasm/go_js_wasm_exec
agree false Golden -exec "env -i PATH=$(dirname "$(command -v node)"):/usr/bin:/bin $runner"
