#!/usr/bin/env bash
# Builds the npm package into runtime/three/dist, and packs it as build/three/grassbake-three-VERSION.tgz.
# Needs npm. Takes Emscripten from the path, or else from conda-forge with micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/setup.sh
build=$PWD/build/three
mkdir -p "$build/binding"

install_packages cmake glslang-tools libfmt-dev libglm-dev libhwy-dev libxxhash-dev ninja-build spirv-cross spirv-tools
if ! command -v emcmake >/dev/null; then
    [[ -d build/emscripten ]] ||
        micromamba create --yes --quiet --prefix "$PWD/build/emscripten" --channel conda-forge emscripten=4.0
    PATH=$PWD/build/emscripten/bin:$PATH
fi

cd runtime/three
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund
PATH=$PWD/node_modules/.bin:$PATH

run_tool() {
    esbuild "tools/$1.ts" --bundle --packages=external --format=esm --log-level=warning |
        node --input-type=module - "${@:2}"
}

# The licences of what is compiled into the WebAssembly.
notices() {
    local package emscripten
    emscripten=$(em-config EMSCRIPTEN_ROOT)
    cat ../../LICENSE "$emscripten/LICENSE" "$emscripten/system/lib/libc/musl/COPYRIGHT"
    for package in libfmt-dev libglm-dev libhwy-dev libxxhash-dev; do
        cat "/usr/share/doc/$package/copyright"
    done
}

run_tool bind "$build/binding"
[[ -e $build/build.ninja ]] ||
    emcmake cmake -S native -B "$build" -G Ninja --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release \
        -DBINDING="$build/binding"
cmake --build "$build" --parallel "$(nproc)"

rm -rf dist "$build"/*.tgz
tsc --project tsconfig.types.json
notices >dist/NOTICES.txt
run_tool bundle "$build"
npm pack --silent --pack-destination "$build"
