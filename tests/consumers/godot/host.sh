#!/usr/bin/env bash
# Usage: host.sh [ARGUMENT...], for Python's unittest, such as -k Editor; or host.sh bench SCENES [ARGUMENT...]
# Tests the Godot add-on's zip, and leaves pictures in build/godot/pictures. With a `godot` of your own on the path, name
# its release export template in GODOT_TEMPLATE.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tests/setup.sh
here=$PWD/tests/consumers/godot

install_packages python3-numpy python3-pil xauth xvfb
if ! command -v grassbake >/dev/null; then
    build_programs
    PATH=$PWD/build/bin:$PATH
fi
export PATH=$PATH:$here/bin PYTHONPATH=$PWD/tests/consumers:$PWD/tests/bench:$PWD/tests/pipeline
runtime/godot/package.sh

python=(xvfb-run --auto-servernum --server-args '-screen 0 1920x1200x24' /usr/bin/python3 -B)
[[ ${1:-} != bench ]] || exec "${python[@]}" "$here/bench.py" "${@:2}"
"${python[@]}" -m unittest discover --verbose --start-directory "$here" "$@"
