#!/usr/bin/env bash
# Installs the last commit with pip, from a Git URL, into a fresh virtual environment outside the checkout. Then runs the
# package's tests there, and has other Pythons load the same files. Needs micromamba.
# With the folder of the benchmarks' scenes as an argument, it times the package there too.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source tests/setup.sh
project=$PWD
scenes=${1:+$(realpath "$1")}

install_packages "${build_packages[@]}" git python3-numpy
[[ -d build/pip ]] || micromamba create --yes --quiet --prefix "$PWD/build/pip" --channel conda-forge \
    python=3.9 numpy pillow pip scikit-build-core

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"
"$project/build/pip/bin/python" -m venv --system-site-packages venv
venv/bin/pip install --no-index --no-build-isolation "git+file://$project@$(git -C "$project" rev-parse HEAD)"

export PATH=$home/venv/bin:/usr/bin:/bin PYTHONDONTWRITEBYTECODE=1
grassview --help >/dev/null
grep -x 'Tag: py3-none-linux_.*' venv/lib/python3.9/site-packages/grassbake-*.dist-info/WHEEL
PYTHONPATH=$project/tests/pipeline python -m unittest discover --start-directory "$project/tests/python"
PYTHONPATH=$project/tests/pipeline:$home/venv/lib/python3.9/site-packages \
    /usr/bin/python3 -m unittest discover --start-directory "$project/tests/python"
[[ -z $scenes ]] || python "$project/tests/bench/python_package.py" "$scenes"
