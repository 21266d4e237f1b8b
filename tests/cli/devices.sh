#!/usr/bin/env bash
# Real loop devices, mounts and owners, where the other tests have mocks. The values are zlib's.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Runs the steps on standard input, each of which must succeed, with mounts that end with them.
with_own_mounts() {
    provided 'needs a mount namespace' unshare -m true
    cat >steps
    export -f resize
    unshare -m "$BASH" -e -o pipefail steps
}

needs_loop_devices() {
    needs mkfs.ext4
    provided "needs Linux's headers" grep -q 'HAVE_LINUX_FIEMAP_H 1' "$builddir/config.h"
    resize probe $((8 * MiB))
    mkfs.ext4 -q probe
    mkdir disk
    provided 'needs to mount a loop device' unshare -m mount -o loop probe disk
}

for lines in 10 400000; do
    if test_case "--no-cache finds damage beneath cached and mapped pages: $lines lines"; then
        needs python3
        needs_loop_devices
        echo the-marker >file
        count_to "$lines" >>file
        crcsum file >list
        cat >while_mapped.py <<'END'
import mmap, subprocess, sys
with open("disk/file") as file:
    mapping = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
mapping.read()
sys.exit(subprocess.run(sys.argv[1:]).returncode)
END
        fails with_own_mounts <<'END'
resize image $((16 * MiB))
mkfs.ext4 -q image
mount -o loop image disk
cp file disk
sync -f disk
offset=$(python3 -c 'print(open("image", "rb").read().index(b"the-marker"))')
printf X | dd of=image bs=1 seek="$offset" conv=notrunc 2>/dev/null
crcsum -C disk -c <list
python3 while_mapped.py crcsum -C disk -c --no-cache <list
END
        printed 'file: OK' 'file: FAILED'
        said 'did NOT match'
    fi
done

# The file system has 64 MiB, on a device that can store 4.
if test_case '--no-cache fails a copy that has never reached its device'; then
    needs_loop_devices
    count_to 2000000 >big
    echo 'c81dfe30  big' >list
    fails with_own_mounts <<'END'
mkdir store
mount -t tmpfs -o size=4m none store
resize store/image $((64 * MiB))
mkfs.ext4 -q -O ^has_journal store/image
mount -o loop,errors=continue store/image disk
cp big disk
crcsum -C disk -c <list
crcsum -C disk -c --no-cache <list | cut -d ' ' -f 1,2
END
    printed 'big: OK' 'big: FAILED'
    said WARNING
fi

if test_case 'a device with sectors of 4 KiB is read directly from any offset'; then
    provided "needs util-linux's losetup" losetup -V
    needs_loop_devices
    count_to 2000000 >big
    with_own_mounts <<'END'
resize image $((32 * MiB))
mkfs.ext4 -q -b 4096 image
device=$(losetup --find --show --sector-size 4096 image) # not portable: util-linux's
trap 'losetup -d "$device"' EXIT
mount "$device" disk
cp big disk
crcsum -C disk --debug --no-cache --offset=512 big
END
    printed '1d4b9c67  big'
    said 'big: read directly'
fi

if test_case '--no-cache says that it cannot bypass the cache of a real FUSE mount'; then
    needs bindfs
    provided 'needs FUSE' test -w /dev/fuse
    mkdir source mirror
    cp digits source
    with_own_mounts <<'END'
bindfs source mirror
trap 'umount mirror' EXIT
crcsum --no-cache mirror/digits
END
    printed 'cbf43926  mirror/digits'
    said --no-cache
fi

if test_case "--no-cache reads a real other user's file without a message"; then
    needs_disk
    needs_permissions
    count_to 2000000 >big
    chmod 644 big
    provided 'needs root' chown 1235 big
    unprivileged crcsum --no-cache big
    printed 'c81dfe30  big'
    said_nothing
    unprivileged crcsum --debug --no-cache big
    printed 'c81dfe30  big'
    said 'big: read directly'
fi

if test_case 'a list of an earlier format passes its update on a read-only disk'; then
    make_tree
    cat "$srcdir/tests/cli/lists/format-3" >list
    mkdir disk
    with_own_mounts <<'END'
mount -t tmpfs none disk
cp -pR list tree disk
mount -o remount,ro "$PWD/disk"
crcsum -C disk --update=list
cmp disk/list list
END
    said '0 failed'
fi
