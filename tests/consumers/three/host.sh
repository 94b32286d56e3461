#!/usr/bin/env bash
# Usage: host.sh [bench SCENES [OPTION...]]
# Builds the npm package, installs it in a project, and tests it or times it in Chromium. Needs npm.
# The pictures are left in build/three/project.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tests/setup.sh
here=tests/consumers/three

install_packages chromium python3-numpy python3-pil
if ! command -v grassbake >/dev/null; then
    build_programs
    PATH=$PWD/build/bin:$PATH
fi
runtime/three/build.sh

export PROJECT=$PWD/build/three/project
rm -rf "$PROJECT"
npm install --prefix "$PROJECT" --offline --legacy-peer-deps --silent "$PWD"/build/three/grassbake-three-*.tgz
ln -s "$PWD"/runtime/three/node_modules/{@types,playwright-core,three} "$PROJECT/node_modules"
ln -s "$PWD/samples/meadow" "$PROJECT"
cp $here/stage.html "$PROJECT"
runtime/three/node_modules/.bin/esbuild $here/{*.test,bench,pictures,stage}.ts --bundle --format=esm --platform=node \
    --packages=external --tsconfig-raw={} --out-extension:.js=.mjs --outdir="$PROJECT" --log-level=warning

if [[ ${1:-} == bench ]]; then
    exec node "$PROJECT/bench.mjs" "${@:2}"
fi
node --test --test-concurrency=1 --test-reporter=spec "$PROJECT"/*.test.mjs
PYTHONPATH=tests/consumers /usr/bin/python3 -B $here/compare_three.py --verbose
