#!/usr/bin/env bash
# The C library for each system, and C, C++, C# and the browser in one room.
set -euo pipefail
command -v npm >/dev/null || .ci/apt nodejs npm
command -v chromium >/dev/null || .ci/apt chromium
.ci/apt iproute2 g++ pkg-config libbullet-dev gcc-mingw-w64-x86-64-win32

# Debian has no .NET. The SDK of version 8 builds for netstandard2.1 with no package feed.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
if ! dotnet --list-sdks 2>/dev/null | grep -q '^8\.'; then
  command -v micromamba >/dev/null || {
    echo "This needs the .NET 8 SDK on PATH, or micromamba to fetch it from conda-forge." >&2
    exit 1
  }
  sdk=${XDG_CACHE_HOME:-$HOME/.cache}/baton/dotnet
  [ -x "$sdk/lib/dotnet/dotnet" ] || micromamba create -y -q -p "$sdk" -c conda-forge dotnet-sdk=8
  export PATH=$sdk/lib/dotnet:$PATH
fi

scripts/build-native
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Nothing here can run the DLL, but it must need only Windows, and a program must link against it.
x86_64-w64-mingw32-objdump -p dist/windows-amd64/baton.dll >"$scratch/tables"
if grep 'DLL Name: lib' "$scratch/tables"; then exit 1; fi
for name in $(grep -oP '^(BatonResult |uint32_t |const char \*)\Kbaton_\w+' cmd/libbaton/baton.h); do
  grep -qw "$name" "$scratch/tables" || { echo "the DLL lacks $name" && exit 1; }
done
x86_64-w64-mingw32-gcc -o "$scratch/sharing.exe" e2e/embed/c/sharing.c -I dist/windows-amd64 dist/windows-amd64/baton.lib

go test -tags e2e -count 1 -run '^TestNative' ./e2e/embed
timeout 120 go run ./examples/bullet -rounds 1
