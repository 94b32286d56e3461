#!/usr/bin/env bash
# Usage: package.sh [--windows grassbake_godot.dll]
# Builds build/grassbake-godot.zip, the add-on for Godot 4. Needs `godot` on the path, or its path in GODOT.
set -euo pipefail
windows=
if [[ $# == 2 && $1 == --windows ]]; then
    windows=$(realpath --canonicalize-existing "$2")
elif (($#)); then
    echo "Usage: $0 [--windows grassbake_godot.dll]" >&2
    exit 2
fi
godot=$(command -v "${GODOT:-godot}") || {
    echo "error: Godot 4 was not found. Put godot on the path, or set GODOT to its path." >&2
    exit 2
}
godot=$(realpath --no-symlinks "$godot")
cd "$(dirname "$0")/../.."
source tests/setup.sh
install_packages cmake g++ glslang-tools libfmt-dev libglm-dev libhwy-dev libxxhash-dev ninja-build spirv-cross spirv-tools

work=$PWD/build/godot
mkdir -p "$work/interface"
[[ -e $work/interface/gdextension_interface.h ]] ||
    (cd "$work/interface" && "$godot" --headless --quiet --dump-gdextension-interface)
cmake -S . -B "$work" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DGRASSBAKE_WERROR="${CI:-OFF}" \
    -DGRASSBAKE_PORTABLE=ON -DGRASSBAKE_RUNTIME=OFF -DGRASSBAKE_TESTS=OFF -DGRASSBAKE_TOOLS=OFF \
    -DGRASSBAKE_GODOT_INTERFACE="$work/interface"
cmake --build "$work" --parallel "$(nproc)" --target grassbake_godot grassbake_portable_shaders

addon=$work/zip/addons/grassbake
rm -rf "$work/zip"
mkdir -p "$addon/bin"
cp -r runtime/godot/addon/. LICENSE "$addon"
sed -i "s/@VERSION@/$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$work/CMakeCache.txt")/" "$addon/plugin.cfg"
cp "$work"/shaders/*.gdshaderinc "$addon/shaders"

# add_library FILE PLATFORM: Godot exports to, and runs on, the platforms that grassbake.gdextension lists.
add_library() {
    local name=bin/grassbake.$2.${1##*.}
    cp "$1" "$addon/$name"
    echo "$2 = \"$name\"" >>"$addon/grassbake.gdextension"
}
add_library "$work/lib/grassbake_godot.so" "linux.$(uname -m | sed s/aarch64/arm64/)"
strip "$addon"/bin/*.so
[[ -z $windows ]] || add_library "$windows" windows.x86_64

(cd "$work/zip" && cmake -E tar cf ../../grassbake-godot.zip --format=zip addons)
echo "Wrote build/grassbake-godot.zip"
