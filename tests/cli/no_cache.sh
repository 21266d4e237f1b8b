#!/usr/bin/env bash
# --no-cache is silent only where the bytes come from the device. The values are zlib's.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Runs the command while another process has the file mapped. Usage: while_mapped FILE COMMAND...
while_mapped() {
    python3 -c '
import mmap, subprocess, sys
with open(sys.argv[1]) as file:
    mapping = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    mapping.read()
    sys.exit(subprocess.run(sys.argv[2:]).returncode)' "$@"
}

if test_case 'a new copy is read from the device, and the cache is left as it was'; then
    needs fincore
    needs_disk
    provided 'needs GNU time' env time -f %I true
    count_to 9000000 >big
    head -c 99999 big >small
    for number in {1..5}; do
        cp digits "digits$number"
    done
    env time -o blocks -f %I crcsum --no-cache small digits? big | tail -n 1
    printed '2b72c422  big'
    test "$(<blocks)" -ge $((70988895 / 512))
    test "$(fincore -nb -o RES small)" -ge 99999
    evict big
    crcsum --no-cache big
    fincore -nb -o RES big | xargs
    printed '2b72c422  big' 0
fi

for kind in refused ignored revoked; do
    if test_case "where direct reads are $kind, the file is evicted and then read"; then
        needs_disk
        needs_faults
        provided 'needs GNU time' env time -f %I true
        count_to 2000000 >big
        env time -o blocks -f %I env LD_PRELOAD="$faults" DIRECT=$kind crcsum --no-cache big
        printed 'c81dfe30  big'
        said_nothing
        test "$(<blocks)" -ge $((14888896 / 512))
    fi
done

# The call that writes a file out before it is read.
flush=fsync
if grep -q 'HAVE_LINUX_FIEMAP_H 1' "$builddir/config.h"; then
    flush=flush
fi

for error in EIO ENOSPC; do
    if test_case "a flush that fails with $error is that file's error, and the others go on"; then
        needs_faults
        printf '%s\n' 'cbf43926  digits' '352441c2  letters' >list
        fails with_faults FAULT="$flush:$error" crcsum -c --no-cache list
        printed 'digits: FAILED open or read' 'letters: OK'
        said 'digits: (I(nput)?/(O|output) error|No space)'
    fi
done

if test_case 'so it is for a mode that streams its input'; then
    needs_faults
    fails with_faults FAULT="$flush:EIO" crcsum --lines --no-cache digits
    said '^crcsum: digits: I(nput)?/(O|output) error $'
fi

if test_case 'a file system that cannot flush at all is no error'; then
    needs_disk
    needs_faults
    with_faults FAULT=flush:EINVAL crcsum --no-cache digits
    printed 'cbf43926  digits'
    said_nothing
fi

if test_case 'a flush before an eviction that fails is an error too'; then
    needs_faults
    fails with_faults DIRECT=refused STORAGE=refusing FAULT=fsync:EIO crcsum --no-cache digits
    said '^crcsum: digits: I(nput)?/(O|output) error $'
fi

if test_case 'where dropping is refused, that is said once'; then
    needs_faults
    with_faults DIRECT=refused STORAGE=refusing crcsum --no-cache digits letters
    printed 'cbf43926  digits' '352441c2  letters'
    said '^crcsum: digits: --no-cache: [^:]*may come from memory[^:]*$'
fi

if test_case 'a pipe gets the message'; then
    printf 123456789 | crcsum --no-cache
    printed 'cbf43926  -'
    said 'cannot bypass.* a stream'
fi

for system in FILE_SYSTEM=fuse FILE_SYSTEM=lustre SHARE=smb; do
    if test_case "a file system with a cache of its own gets the message, map or not: $system"; then
        needs_file_system_mock
        with_faults "$system" crcsum --no-cache digits
        printed 'cbf43926  digits'
        said 'cannot bypass.*cache of its own.*mount it again'
    fi
done

if test_case 'the advice for ZFS is to export the pool'; then
    needs_file_system_mock
    with_faults FILE_SYSTEM=zfs crcsum --no-cache digits
    printed 'cbf43926  digits'
    said 'cannot bypass.*zpool export'
fi

if test_case 'where there is no evidence, just that is said'; then
    needs_file_system_mock
    with_faults FILE_SYSTEM=unknown crcsum --no-cache digits
    printed 'cbf43926  digits'
    said 'cannot bypass.*no evidence either way'
fi

if test_case "another user's file does not make the device flush"; then
    needs_disk
    needs_file_system_mock
    with_faults FILE_SYSTEM=foreign FAULT=fsync:abort crcsum --no-cache digits
    printed 'cbf43926  digits'
fi

if test_case 'a file that is stored in metadata gets the message'; then
    needs_disk
    needs_file_system_mock
    with_faults FILE_SYSTEM=inline crcsum --no-cache digits
    printed 'cbf43926  digits'
    said 'cannot bypass.*stored in metadata'
fi

if test_case 'a file that a process has mapped is read directly, without a message'; then
    needs python3
    needs_disk
    count_to 2000000 >big
    while_mapped big crcsum --no-cache big
    printed 'c81dfe30  big'
    said_nothing
fi

for row in own:mapped 'foreign:no evidence'; do
    owner=${row%:*}
    if test_case "a mapped file that cannot be evicted gets the message: $owner"; then
        needs python3
        needs_disk
        needs_file_system_mock
        count_to 2000000 >big
        while_mapped big \
            env LD_PRELOAD="$faults" DIRECT=refused FILE_SYSTEM="$owner" crcsum --no-cache big
        printed 'c81dfe30  big'
        said "cannot bypass.*${row#*:}"
    fi
done

# Usage: while_page_mapped FILE OFFSET COMMAND...
while_page_mapped() {
    python3 -c '
import mmap, subprocess, sys
with open(sys.argv[1]) as file:
    mapping = mmap.mmap(file.fileno(), 1, prot=mmap.PROT_READ, offset=int(sys.argv[2]))
    mapping.read()
    sys.exit(subprocess.run(sys.argv[3:]).returncode)' "$@"
}

# At a multiple of 2 MiB the cache cannot keep the last byte in one folio with others.
for row in 0:d202ef8d 2097152:65323a31; do
    offset=${row%:*}
    if test_case "a last page that stays cached is enough for the message: at $offset"; then
        needs python3
        needs_disk
        needs_file_system_mock
        head -c $((offset + 1)) /dev/zero >big
        while_page_mapped big "$offset" \
            env LD_PRELOAD="$faults" DIRECT=refused crcsum --no-cache big
        printed "${row#*:}  big"
        said 'cannot bypass.*mapped'
    fi
done

if test_case "another user's files get no message, with holes, in ranges, or many at once"; then
    needs_disk
    needs_file_system_mock
    count_to 2000000 >big
    resize sparse $((64 * MiB))
    for number in {10..40}; do
        cp digits "digits$number"
    done
    with_faults FILE_SYSTEM=foreign crcsum --no-cache digits?? big sparse | cut -c 1-8 | uniq
    printed cbf43926 c81dfe30 b2eb30ed
    with_faults FILE_SYSTEM=foreign crcsum --no-cache --offset=1000001 --length=9MB big
    printed 'fe800435  big'
fi
