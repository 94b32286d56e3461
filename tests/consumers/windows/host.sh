#!/usr/bin/env bash
# Cross-builds the Windows zip and the test suites, and runs both under Wine. Arguments go to ctest.
# The zip's bakes are compared with those of the Linux programs in GRASSBAKE_BIN, which are built if it is not set.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source cli/packaging/windows/setup.sh
here=tests/consumers/windows

if [[ ! -v GRASSBAKE_LINUX_BAKES ]]; then # not yet in Debian 13
    [[ -v GRASSBAKE_BIN ]] || build_programs
    export GRASSBAKE_LINUX_BAKES=$PWD/build-windows/linux-bakes
    install_packages python3
    python3 -B $here/linux_bakes.py "${GRASSBAKE_BIN:-build/bin}/grassbake" "$GRASSBAKE_LINUX_BAKES"
    cli/packaging/windows/build.sh --tests
fi
windows_packages+=(libvulkan1 mesa-vulkan-drivers wine wine64 xauth xdotool xvfb)
enter_debian_13 $here/host.sh "$@"

# Wine reads file names in the locale's encoding. It is not to offer Mono and Gecko, or to add menus to the desktop.
export LC_ALL=C.UTF-8 WINEPREFIX=$windows_cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
trap 'wineserver --kill || true' EXIT
wineboot --init
wineserver --wait

python3 -B -m unittest discover --verbose --start-directory $here --pattern '*_test.py'
# One test needs names that differ only by case, and one Assimp's glTF reader, which is not built.
export GTEST_FILTER='-PlantRefusals.AnUnreadablePlant*:OtherFormats.ExportsOfAHill*'
# The server stays, or each suite would wait for it to go.
# shellcheck disable=SC2016 # the inner shell expands them
xvfb-run --auto-servernum bash -c 'wineserver --persistent && wineboot >/dev/null 2>&1 &&
    ctest --test-dir build-windows --output-on-failure --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "$@"' ctest "$@"
