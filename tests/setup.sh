#!/usr/bin/env bash
# Sourced by the project's scripts: installs missing Debian packages and builds.

# What it takes to build the programs and to draw without a GPU.
build_packages=(
    cmake
    fonts-dejavu-extra
    g++
    glslang-tools
    libassimp-dev
    libcli11-dev
    libdraco-dev
    libfmt-dev
    libglfw3-dev
    libglm-dev
    libhwy-dev
    libimgui-dev
    libmeshoptimizer-dev
    libopenexr-dev
    libpugixml-dev
    libspng-dev
    libstb-dev
    libtbb-dev
    libtiff-dev
    libtinygltf-dev
    libvulkan-dev
    libxxhash-dev
    mesa-vulkan-drivers
    ninja-build
    nlohmann-json3-dev
    pkg-config
    spirv-cross
    spirv-tools
    vulkan-validationlayers
    zlib1g-dev
)

# What tests/run.sh needs as well.
test_packages=(
    git
    groff-base
    libgmock-dev
    libgtest-dev
    librapidcheck-dev
    xdotool
    xvfb
    make
    parallel
    python3
    python3-numpy
    zsh
)

# install_packages NAME...: installs those that are missing, through sudo unless run as root.
install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

build_programs() {
    install_packages "${build_packages[@]}"
    cmake --preset release --log-level=WARNING -DGRASSBAKE_TESTS=OFF
    cmake --build --preset release --parallel "$(nproc)"
}

build_programs_and_tests() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    cmake --preset release --log-level=WARNING -DGRASSBAKE_TESTS=ON
    cmake --build --preset release --parallel "$(nproc)"
}
