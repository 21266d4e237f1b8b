#!/usr/bin/env bash
# Runs a command in QEMU, among file systems that this machine may lack. guest.sh has the rules.
#
# Usage: qemu.sh DIRECTORY COMMAND
#
# The guest sees this machine's /usr, read-only, and has these mounts:
#
#     /srv                                 ext4
#     /mnt/one, /mnt/two                   two clients of Samba, which serves /srv/share as `user`
#     /mnt/nfs1, /mnt/nfs2                 two clients of NFS version 3, for /srv/export
#     /mnt/vfat, /mnt/exfat, /mnt/btrfs    empty
#
# It needs Debian's qemu-system-x86, kmod, e2fsprogs and cpio.
# shellcheck source=tests/systems/guest.sh
. "$(dirname "$0")/guest.sh"
PATH=$PATH:/usr/sbin

# Those of the packages and their dependencies that this machine's /usr lacks.
not_installed() {
    apt-get --simulate install --no-install-recommends "$@" | awk '/^Inst/ { print $2 }'
}

# Numbers the modules that lead to /usr and the disk, in the order in which they must be loaded.
copy_modules() {
    modprobe --dirname "$packages" --set-version "$(ls "$packages/lib/modules")" --show-depends \
        --all virtio_pci virtio_blk 9pnet_virtio 9p overlay |
        awk '!seen[$2]++ { printf "%s\nroot/boot/%02d.ko\n", $2, NR }' |
        xargs -d '\n' -n 2 cp
}

make_etc() {
    mkdir -p root/etc/samba
    cp -a /etc/alternatives root/etc
    local name
    for name in netconfig protocols rpc services; do
        cp "$packages/etc/$name" root/etc 2>/dev/null || cp "/etc/$name" root/etc
    done
    echo '127.0.0.1 localhost guest' >root/etc/hosts
    cat >root/etc/passwd <<'END'
root:x:0:0::/:/bin/sh
user:x:1000:1000::/:/bin/sh
_rpc:x:1001:65534::/:/bin/sh
nobody:x:65534:65534::/:/bin/sh
END
    cat >root/etc/group <<'END'
root:x:0:
user:x:1000:
nogroup:x:65534:
END
    cat >root/etc/samba/smb.conf <<'END'
[global]
interfaces = lo
bind interfaces only = yes
smb ports = 445
load printers = no

[share]
path = /srv/share
read only = no
END
}

if [[ ! -d $packages ]]; then
    not_installed samba cifs-utils nfs-kernel-server netbase \
        btrfs-progs dosfstools exfatprogs acl strace >names
    mapfile -t names <names
    unpack linux-image-amd64 "${names[@]}"
    depmod --basedir unpacked "$(ls unpacked/lib/modules)"
    keep_unpacked
fi

make_root
copy_modules
make_etc
cp "$here/qemu_prepare.sh" root/prepare
pack_root >initrd
truncate -s 2G disk
mkfs.ext4 -q disk

read_only=security_model=none,readonly=on,multidevs=remap
# Whether the guest has finished shows in its output.
timeout "$GUEST_SECONDS" qemu-system-x86_64 -accel tcg -m 1024 -no-reboot \
    -nic none -display none -vga none -monitor none -serial file:serial \
    -kernel "$packages"/boot/vmlinuz-* -initrd initrd -append "$kernel_options" \
    -drive file=disk,format=raw,if=virtio,cache=unsafe \
    -virtfs "local,path=/usr,mount_tag=host,$read_only" \
    -virtfs "local,path=$packages/usr,mount_tag=packages,$read_only" </dev/null || true
exit_as_guest
