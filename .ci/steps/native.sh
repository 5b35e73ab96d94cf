#!/usr/bin/env bash
# The C library for each system, and C, C++, C# and the browser in one room.
set -euo pipefail
. .ci/node
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt iproute2 g++ pkg-config libopus-dev libbullet-dev gcc-mingw-w64-x86-64-win32 zip unzip
. .ci/dotnet

scripts/release
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Only .ci/wine runs the DLL, but it must need only Windows, and a program must link against it.
unzip -qj dist/baton-*-windows-amd64.zip -d "$scratch"
test -s "$scratch/baton.exe"
x86_64-w64-mingw32-objdump -p "$scratch/baton.dll" >"$scratch/tables"
if grep 'DLL Name: lib' "$scratch/tables"; then exit 1; fi
for name in $(grep -oP '^(BatonResult |uint32_t |const char \*)\Kbaton_\w+' cmd/libbaton/baton.h); do
  grep -qw "$name" "$scratch/tables" || { echo "the DLL lacks $name" && exit 1; }
done
x86_64-w64-mingw32-gcc -o "$scratch/sharing.exe" e2e/embed/c/sharing.c -I "$scratch" "$scratch/baton.lib"

go test -tags e2e -count 1 -run '^TestNative' ./e2e/embed
timeout 120 go run ./examples/bullet -rounds 1
timeout 120 go run ./examples/bullet -together
