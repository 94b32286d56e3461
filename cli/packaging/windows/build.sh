#!/usr/bin/env bash
# Cross-builds grassbake-VERSION-Windows-AMD64.zip and grassbake-blender.zip in build-windows. With --tests it builds the
# tests too. The libraries take a while, and are kept in GRASSBAKE_WINDOWS_CACHE, by default ~/.cache/grassbake/windows.
# It needs Debian 13 and Godot 4. Run as root, it makes a Debian root for each that is missing.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source cli/packaging/windows/setup.sh

case "$*" in
"") tests=OFF ;;
--tests) tests=ON ;;
*) echo "Usage: build.sh [--tests]" >&2 && exit 2 ;;
esac

# Godot writes the header that its add-on is built against.
interface=$PWD/build-windows/godot-interface
if [[ ! -e $interface/gdextension_interface.h ]]; then
    godot=("${GODOT:-godot}")
    command -v "${godot[0]}" >/dev/null || godot=("$PWD/tests/consumers/debian.sh" testing godot -- godot)
    mkdir -p "$interface"
    (cd "$interface" && "${godot[@]}" --headless --quiet --dump-gdextension-interface)
fi
enter_debian_13 cli/packaging/windows/build.sh "$@"

cli/packaging/windows/libraries/build.sh "$windows_cache" "$@"
cmake --preset mingw --log-level=WARNING -DCMAKE_PREFIX_PATH="$windows_cache/prefix" -DGRASSBAKE_TESTS="$tests" \
    -DGRASSBAKE_GODOT_INTERFACE="$interface" -DGRASSBAKE_LICENCES="$windows_cache/prefix/licences"
cmake --build build-windows --target all blender_addon
cpack --config build-windows/CPackConfig.cmake -G ZIP -B build-windows
