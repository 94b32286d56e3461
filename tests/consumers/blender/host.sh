#!/usr/bin/env bash
# Installs the add-on's zip in this system's Blender and in Debian 13's, and tests it in each.
# `run.sh blender bench` times it in each, and `run.sh blender picture` renders the manual's picture into build.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tests/setup.sh

install_packages blender python3-numpy xauth xvfb
build_programs
cmake --build build --target blender_addon

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
install="import bpy; bpy.ops.preferences.addon_install(filepath='build/grassbake-blender.zip')
bpy.ops.preferences.addon_enable(module='grassbake_blender')"
window=(xvfb-run --auto-servernum)
options=(--factory-startup --python-exit-code 1 --python-expr "$install")
[[ $# == 0 ]] || options=(--background "${options[@]}")
blender=(env HOME="$home" PYTHONDONTWRITEBYTECODE=1 PATH=/usr/bin:/bin "${window[@]}" blender "${options[@]}"
    --python "tests/consumers/blender/${1:-test_addon}.py")

tests/consumers/debian.sh trixie blender libgl1-mesa-dri python3-numpy xauth xvfb -- "${blender[@]}"
[[ ${1:-} == picture ]] || "${blender[@]}"
