#!/usr/bin/env bash
# Usage: make_demo.sh FOLDER
# Makes a Godot project with the add-on and the sample meadow in a new folder. Needs a built grassbake.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
zip=$project/build/grassbake-godot.zip
demo=${1:?Give a folder for the demo}
[[ -e $zip ]] || "$project/runtime/godot/package.sh"

mkdir "$demo"
cp "$project"/runtime/godot/demo/* "$project/samples/meadow/meadow.glb" "$demo"
(cd "$demo" && cmake -E tar xf "$zip")
PATH=$PATH:$project/build/bin grassbake bake "$project/samples/meadow/meadow.json" -o "$demo/meadow.grass"
