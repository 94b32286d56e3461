#!/usr/bin/env bash
# The slow tests: files from real tools, exports in real engines, the C API from other languages and processors, farms
# on Slurm, and the packages.
# Needs npm and micromamba. Arguments go to Python's unittest, such as -k blender.
# `run.sh HOST` tests one of godot, three, d3d11, blender, python or windows, and nothing else.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/setup.sh
[[ ! -x tests/consumers/${1:-.}/host.sh ]] || exec "tests/consumers/$1/host.sh" "${@:2}"

install_packages blender chromium dpkg-dev file g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix git \
    libgl1-mesa-dri libglx-mesa0 iproute2 make mono-mcs mono-runtime munge python3-numpy python3-pil qemu-user \
    slurm-client slurmctld slurmd xauth xdotool xvfb
npm ci --prefix tests/consumers/web
[[ -d build/openusd ]] || micromamba create --yes --quiet --prefix "$PWD/build/openusd" --channel conda-forge openusd
[[ -d build/imgui ]] || micromamba create --yes --quiet --prefix "$PWD/build/imgui" --channel conda-forge imgui
build_programs

export PATH=$PWD/build/bin:$PATH PYTHONPATH=$PWD/tests/pipeline
/usr/bin/python3 -B -m unittest discover --verbose --start-directory tests/consumers "$@"
