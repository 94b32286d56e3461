#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/setup.sh

build_programs_and_tests
ctest --preset release --parallel "$(nproc)" "$@"
