#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS [TARGET...]]: fuzzes each target in turn under ASan and UBSan, ten minutes by default.
# The corpus and any findings stay in build-fuzz/corpus and build-fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/setup.sh

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(grass packed c_api stream cuts recipe heights gltf fbx ply obj png)

install_packages "${build_packages[@]}" "${test_packages[@]}" clang libclang-rt-dev llvm
cmake --preset fuzz --log-level=WARNING
cmake --build build-fuzz --target fuzz --parallel "$(nproc)"

status=0
for target in "${targets[@]}"; do
    corpus=build-fuzz/corpus/$target
    log=build-fuzz/findings/$target.log
    mkdir -p "$corpus" build-fuzz/findings
    if FUZZ_TARGET=$target FUZZ_CORPUS=$corpus build-fuzz/bin/fuzz "$corpus" -max_total_time="$seconds" -max_len=8192 \
        -timeout=25 -malloc_limit_mb=1024 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="build-fuzz/findings/$target-" >"$log" 2>&1; then
        echo "$target: $(grep DONE "$log")"
    else
        echo "$target: a finding; see $log"
        status=1
    fi
done
exit "$status"
