#!/usr/bin/env bash
# From a fresh Debian or Ubuntu machine, with or without a GPU, to a picture of the sample meadow.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/setup.sh

build_programs

show_and_run() {
    echo
    echo "\$ $*"
    "$@"
}

show_and_run build/bin/grassbake bake samples/meadow/meadow.json -o build/meadow.grass
show_and_run build/bin/grassbake validate build/meadow.grass --gpu
show_and_run build/bin/grassbake render build/meadow.grass --ground samples/meadow/meadow.json -o build/meadow.png \
    --eye=-5,5,22.5 --target=0.8,0.9,2 --fov 46 --sun=-100,26

echo
echo "The picture is $PWD/build/meadow.png"
echo "Edit samples/meadow/meadow.json and run this again to change it."
