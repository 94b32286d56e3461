#!/usr/bin/env bash
# Sourced, from the top of the project, by the scripts that build and test for Windows.
source tests/setup.sh

# shellcheck disable=SC2034 # for the scripts that source this
windows_cache=${GRASSBAKE_WINDOWS_CACHE:-$HOME/.cache/grassbake/windows}
windows_packages=(
    bzip2 cmake dpkg-dev g++-mingw-w64-x86-64-posix glslang-tools libz-mingw-w64-dev ninja-build python3
    spirv-cross spirv-tools xz-utils
)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# enter_debian_13 COMMAND...: on Debian 13, installs windows_packages. Elsewhere, replaces the script with COMMAND, in a
# Debian 13 root.
enter_debian_13() {
    grep -qx VERSION_CODENAME=trixie /etc/os-release || exec tests/consumers/debian.sh trixie "${windows_packages[@]}" -- "$@"
    install_packages "${windows_packages[@]}"
}
