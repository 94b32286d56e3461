#!/usr/bin/env bash
# Usage: on_wine.sh SCRIPT
# Runs a shell script where MinGW and Wine are, under Xvfb, with a Wine prefix of its own.
set -euo pipefail
here=$(realpath "$(dirname "$0")")

# The HLSL compiler of an older Wine has not been tried.
root=()
if [[ $(wine --version 2>/dev/null) != wine-[1-9][0-9].* ]] ||
    ! command -v x86_64-w64-mingw32-g++-posix >/dev/null; then
    root=("$here/../debian.sh" trixie cmake g++-mingw-w64-x86-64-posix glslang-tools lib{fmt,glm,hwy,xxhash}-dev
        libgl1 libgl1-mesa-dri libglx-mesa0 ninja-build spirv-cross spirv-tools wine wine64 xauth xvfb --)
fi
WINEPREFIX=$(realpath --canonicalize-missing "$here/../../../build/d3d11/wine")
# With renderer=vulkan, Wine 10 loses grass that streams into existing pages. OpenGL and DXVK draw all of it.
export WINEPREFIX WINEDEBUG=-all WINE_D3D_CONFIG=renderer=gl WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
"${root[@]}" xvfb-run --auto-servernum bash -e -c "trap 'wineserver --kill || true' EXIT; $1"
