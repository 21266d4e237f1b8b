# shellcheck shell=bash
# What qemu.sh and avx512.sh have in common. Each boots Debian's kernel on an emulated machine
# without a network, copies DIRECTORY into it, and runs COMMAND there as root. The output and the
# exit status are the command's. Timings mean nothing in a guest.
#
# The guest's packages are unpacked once for each version of a runner, below
# ~/.cache/crcsum, and are not installed.
set -euo pipefail

if (($# != 2)); then
    echo "usage: $0 DIRECTORY COMMAND" >&2
    exit 2
fi
payload=$(realpath "$1")
command=$2
here=$(realpath "$(dirname "$0")")
packages=${XDG_CACHE_HOME:-$HOME/.cache}/crcsum/$(basename "$0" .sh)-$(cksum <"$0" | tr ' ' -)
: "${GUEST_SECONDS:=600}"
# shellcheck disable=SC2034 # the runners use it
kernel_options='console=ttyS0,115200 loglevel=1 panic=-1 mitigations=off cryptomgr.notests'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

make_merged_usr() {
    local name
    for name in bin sbin lib lib64; do
        mkdir -p "$1/usr/$name"
        ln -s "usr/$name" "$1/$name"
    done
}

# Unpacks the kernel, BusyBox and the packages into `unpacked`.
# Usage: unpack KERNEL_METAPACKAGE PACKAGE...
unpack() {
    local kernel package
    kernel=$(apt-cache depends "$1" | awk '/Depends/ && !seen++ { print $2 }')
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$kernel" busybox-static "${@:2}"
    make_merged_usr unpacked
    for package in ./*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x -C unpacked --keep-directory-symlink
    done
}

# The first move may cross file systems, so only the second makes the cache appear, and whole.
keep_unpacked() {
    mkdir -p "${packages%/*}"
    mv unpacked "$packages.$$"
    mv -T "$packages.$$" "$packages"
}

# Starts the guest's file system in `root`.
make_root() {
    make_merged_usr root
    mkdir root/{boot,dev,proc,sys}
    mkdir -m 1777 root/tmp
    cp "$packages/bin/busybox" root/boot
    cp "$here/init.sh" root/init
    cp -a "$payload" root/payload
    printf '%s\n' "$command" >root/command
}

pack_root() (
    cd root
    find . | cpio --create --format=newc --quiet
)

# Passes on what the command has written to the serial port, and exits with its status.
exit_as_guest() {
    local status
    tr -d '\r' <serial >console
    status=$(sed -n 's/.*GUEST-END //p' console)
    if [[ -z $status ]]; then
        tail -n 40 console >&2
        echo "$0: the command did not finish" >&2
        exit 125
    fi
    sed -e '0,/GUEST-BEGIN/d' -e '/^GUEST-END /Q' -e '/GUEST-END /{s/GUEST-END .*//;q}' console
    exit "$status"
}
