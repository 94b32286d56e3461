#!/usr/bin/env bash
# Tests the generated HLSL: samples/d3d11 draws the meadow under Wine, beside `grassbake render`.
# The pictures are left in build/d3d11/pictures. Arguments go to Python's unittest.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tests/setup.sh

install_packages python3-numpy python3-pil
if ! command -v grassbake >/dev/null; then
    build_programs
    export PATH=$PWD/build/bin:$PATH
fi
tests/consumers/d3d11/on_wine.sh tests/consumers/d3d11/build.sh
PYTHONPATH=tests/consumers /usr/bin/python3 -B tests/consumers/d3d11/compare.py --verbose "$@"
