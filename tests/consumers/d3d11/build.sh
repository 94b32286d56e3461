#!/usr/bin/env bash
# Cross-builds the portable library, installs it, and builds samples/d3d11 against that, all in build/d3d11.
set -euo pipefail
cd "$(dirname "$0")/../../.."
work=$PWD/build/d3d11
cross=(-G Ninja --toolchain "$PWD/cli/packaging/windows/mingw.cmake" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release)

cmake -S . -B "$work/library" "${cross[@]}" -C tests/consumers/host_headers.cmake -DCMAKE_UNITY_BUILD=ON \
    -DGRASSBAKE_{RUNTIME,TESTS,TOOLS}=OFF -DGRASSBAKE_{PORTABLE,WERROR}=ON -DCMAKE_INSTALL_PREFIX="$work/installed"
cmake --build "$work/library" --parallel "$(nproc)"
cmake --install "$work/library" >/dev/null

CXXFLAGS="-Wall -Wextra -Wconversion -Wno-missing-field-initializers -Werror" \
    cmake -S samples/d3d11 -B "$work/sample" "${cross[@]}" -DCMAKE_PREFIX_PATH="$work/installed"
cmake --build "$work/sample" --parallel "$(nproc)"
