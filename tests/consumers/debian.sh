#!/usr/bin/env bash
# Usage: debian.sh trixie|testing [PACKAGE...] -- COMMAND...
# Runs a command in a root of a newer Debian, with those packages installed. The root is made on first use, and kept in
# GRASSBAKE_ROOTS. The project, the current folder and /tmp are at their usual paths in it. Needs root.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/setup.sh
source "$here/../setup.sh"

if [[ -n ${GRASSBAKE_IN_ROOT:-} ]]; then
    echo "error: $0 was called from inside one of its roots, where it would make another." >&2
    exit 2
fi

suite=$1
packages=()
while shift && [[ $1 != -- ]]; do
    packages+=("$1")
done
shift
roots=${GRASSBAKE_ROOTS:-/var/tmp/grassbake-roots}
root=$roots/$suite

enter() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount bash -ec '
        for folder in /dev /proc /tmp "$2" "$PWD"; do
            mkdir -p "$1$folder"
            mount --rbind "$folder" "$1$folder"
        done
        exec chroot "$1" env --chdir="$PWD" GRASSBAKE_IN_ROOT=1 "${@:3}"' enter "$root" "$(realpath "$here/../..")" "$@"
}

make_root() {
    local mirror
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    rm -rf --one-file-system "$root"
    if [[ $suite == trixie ]]; then
        install_packages debootstrap
        debootstrap --variant=minbase "$suite" "$root" "$mirror"
    else # Debian 12's debootstrap cannot make it
        mkdir "$root"
        (cd "$root" && "$here/debian.sh" trixie debootstrap -- debootstrap --variant=minbase "$suite" "$root" "$mirror")
    fi
    apt-config dump Acquire >"$root/etc/apt/apt.conf.d/99host"
    cp /etc/hosts "$root/etc"
    touch "$root.made"
}

mkdir -p "$roots"
{
    flock 9
    [[ -e $root.made ]] || make_root
    enter bash -c "$(declare -f install_packages); install_packages \"\$@\"" install "${packages[@]}"
} 9>"$root.lock" >&2
enter "$@"
