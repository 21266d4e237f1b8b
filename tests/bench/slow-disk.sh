#!/bin/bash
# Times commands on cold data behind a model of slow storage.
#
# Usage: slow-disk.sh pack DIR IMAGE              copies DIR into a new ext4 image
#        slow-disk.sh MODEL IMAGE COMMAND...      prints the seconds that each shell command takes
#
#   hdd         a disk with one head (slow-disk.c)
#   hdd-hidden  the same under overlayfs, where no sysfs entry tells, as with btrfs, ZFS and FUSE
#   hdd-ntfs    the same under ntfs-3g, as a USB disk is mounted
#   hdd-pool    the same under mergerfs, as a home server pools its disks
#   cloud       network block storage (slow-disk.c)
#   cloud-virt  the same, but claiming to rotate, as most virtual disks do
#   share       a file server (slow-share.c)
#
# Each command runs in the root of a fresh mount, with its output discarded. Needs root,
# libfuse3-dev, fuse3, e2fsprogs, ntfs-3g and mergerfs. The times are a model's.
set -euo pipefail
model=$1 tools=$(cd "$(dirname "$0")" && pwd) scratch=$(mktemp -d) device=
mkdir "$scratch"/{fuse,ext4,top,empty}

unmount() {
    for place; do
        ! mountpoint -q "$scratch/$place" || umount "$scratch/$place" 2>/dev/null ||
            umount -l "$scratch/$place"
    done
}

clean_up() {
    unmount top ext4
    [[ -z $device ]] || { echo 0 >"$queue/rotational"; losetup -d "$device"; }
    unmount fuse
    rmdir "$scratch"/{fuse,ext4,top,empty}
    rm -r "$scratch"
}
trap clean_up EXIT

compile() {
    # shellcheck disable=SC2046 # a list of flags
    cc -O2 -o "$scratch/$1" "$tools/$1.c" $(pkg-config --cflags --libs fuse3) -lm
}

attach() {
    compile slow-disk
    tar --sparse -c "$1" 2>/dev/null | cat >/dev/null # cached, so that only the model sets the pace
    "$scratch/slow-disk" "${model%-*}" "$1" "$scratch/fuse"
    device=$(losetup --find --show --read-only --direct-io=on "$scratch/fuse/disk")
    queue=/sys/block/${device#/dev/}/queue
    echo "$2" >"$queue/rotational"
    echo mq-deadline >"$queue/scheduler"
    echo 128 >"$queue/read_ahead_kb" # Linux's default
}

mount_fresh() {
    if [[ $model == share ]]; then
        "$scratch/slow-share" "$scratch/ext4" "$scratch/top"
        return
    fi
    blockdev --flushbufs "$device"
    [[ $model == hdd-ntfs ]] || mount -o ro "$device" "$scratch/ext4"
    case $model in
    hdd-hidden)
        mount -t overlay overlay -o "ro,lowerdir=$scratch/ext4:$scratch/empty" "$scratch/top"
        ;;
    hdd-ntfs) ntfs-3g -o ro "$device" "$scratch/top" ;;
    hdd-pool) mergerfs -o ro,use_ino,cache.files=auto-full "$scratch/ext4" "$scratch/top" ;;
    *) mount --bind "$scratch/ext4" "$scratch/top" ;;
    esac
}

# Usage: copy_to_ntfs EXT4_IMAGE NTFS_IMAGE
copy_to_ntfs() {
    truncate -s 16G "$2"
    mkntfs -qFf "$2" >/dev/null 2>&1
    mount -o ro,loop "$1" "$scratch/ext4"
    ntfs-3g -o big_writes "$2" "$scratch/top"
    cp -r "$scratch/ext4/." "$scratch/top"
    unmount top ext4
}

case $model in
pack)
    rm -f "$3"
    truncate -s 16G "$3"
    mkfs.ext4 -q -O ^has_journal -E hash_seed=00000000-0000-4000-8000-000000000001 "$3"
    mount -o loop "$3" "$scratch/ext4"
    # A folder at a time, its files in a fixed order other than their names', as copies lie.
    (cd "$2" && paste <(find . -type f -printf '%h\n') <(find . -type f -printf '%f\n' | rev) \
        <(find . -type f) | LC_ALL=C sort | cut -f3 | tar -cT -) | tar -xC "$scratch/ext4"
    exit
    ;;
hdd | hdd-hidden | hdd-pool | cloud-virt) attach "$2" 1 ;;
hdd-ntfs)
    copy_to_ntfs "$2" "$scratch/ntfs"
    attach "$scratch/ntfs" 1
    ;;
cloud) attach "$2" 0 ;;
share)
    compile slow-share
    mount -o ro,loop "$2" "$scratch/ext4"
    find "$scratch/ext4" -type f -exec cat {} + >/dev/null
    ;;
*) echo "slow-disk: no model '$model'" >&2; exit 2 ;;
esac

for command in "${@:3}"; do
    mount_fresh
    began=$EPOCHREALTIME
    (cd "$scratch/top" && bash -c "$command" >/dev/null)
    awk -v began="$began" -v ended="$EPOCHREALTIME" 'BEGIN { printf "%.3f\t", ended - began }'
    echo "$command"
    unmount top
    sleep 0.3 # a FUSE server lets go of its disk only after the unmount
    [[ $model == share ]] || unmount ext4
done
