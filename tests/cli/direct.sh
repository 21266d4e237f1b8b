#!/usr/bin/env bash
# Reading past the page cache changes no result. The values are zlib's.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 9000000 >"$scratch/original" # 70,888,896 bytes
fi

prepare_fast_storage() {
    provided 'needs preadv2' grep -q 'HAVE_DECL_PREADV2 1' "$builddir/config.h"
    needs_disk
    needs_faults
    provided 'needs the mock of fast storage' grep -q getrusage "$faults"
    cp "$scratch/original" big
}

on_fast_storage() {
    with_faults STORAGE=fast "$@"
}

# Usage: zlib_crc FILE [OFFSET LENGTH]
zlib_crc() {
    python3 -c '
import sys, zlib
start, length = map(int, sys.argv[2:] or (0, 1 << 40))
print("%08x" % zlib.crc32(open(sys.argv[1], "rb").read()[start : start + length]))' "$@"
}

for jobs in 1 2 8; do
    if test_case "a large cold file on fast storage is read directly, -j $jobs"; then
        prepare_fast_storage
        on_fast_storage crcsum --debug -j "$jobs" big
        printed '2b72c422  big'
        said 'big: read directly'
    fi

    if test_case "where direct reads are refused, the cache serves, -j $jobs"; then
        prepare_fast_storage
        for kind in refused revoked; do
            on_fast_storage DIRECT=$kind crcsum --debug -j "$jobs" big
            printed '2b72c422  big'
            said 'big: read through the cache'
        done
    fi

    if test_case "a range may start and end within a sector, -j $jobs"; then
        needs python3
        prepare_fast_storage
        for range in '1 1' '4095 2' '513 2097152' '1000001 60000000' '70888895 1'; do
            read -r offset length <<<"$range"
            crcsum --no-cache --no-names -j "$jobs" --offset="$offset" --length="$length" big
            printed "$(zlib_crc big "$offset" "$length")"
        done
    fi

    if test_case "an error of a direct read fails the file, -j $jobs"; then
        prepare_fast_storage
        fails with_faults FAULT=pread:EIO:5 crcsum --no-cache -j "$jobs" big letters
        printed '352441c2  letters'
        said '^crcsum: big: I(nput)?/(O|output) error'
    fi

    if test_case "a file fails if it is cut during direct reads, -j $jobs"; then
        prepare_fast_storage
        fails with_faults FAULT=pread:cut:3 crcsum --no-cache -j "$jobs" big
        said 'big: .*(shr[au]nk|truncated|shorter)'
    fi

    if test_case "a file that grows during direct reads is read to its end, -j $jobs"; then
        needs python3
        prepare_fast_storage
        with_faults FAULT=pread:grow:3 crcsum --no-cache --no-names -j "$jobs" big
        printed "$(zlib_crc big)"
        said 'big: the file grew while it was read'
        test "$(wc -c <big)" -gt 70888896
    fi
done

# The false clock keeps chance out of the trial of mapping against reading.
if test_case 'a cached file is not read directly'; then
    prepare_fast_storage
    with_faults MINUTE_EVERY=1 crcsum --debug -j 1 big
    printed '2b72c422  big'
    said 'big: mapped'
fi

if test_case 'the last bytes of a file of any size are read directly'; then
    needs python3
    prepare_fast_storage
    for size in 1 511 512 4095 4096 4097 2097151 2097153; do
        head -c "$size" big >part
        crcsum --debug --no-cache --no-names part
        printed "$(zlib_crc part)"
        said 'part: read directly'
    done
fi

if test_case 'a tree of photos on fast storage is read directly, and printed in order'; then
    needs python3
    prepare_fast_storage
    mkdir photos
    split -b 3000001 big photos/
    for name in photos/*; do
        echo "$(zlib_crc "$name")  $name"
    done >wanted
    on_fast_storage crcsum --debug -r photos | cmp - wanted
    said 'photos/ax: read directly'
fi

if test_case 'parts and swapped words are those of the cached file'; then
    prepare_fast_storage
    for option in --part-size=5000001 --swap=4 '--swap=8 --offset=4'; do
        read -ra words <<<"$option"
        crcsum "${words[@]}" --length=64000000 big >wanted
        crcsum --no-cache "${words[@]}" --length=64000000 big | cmp - wanted
    done
fi

if test_case 'holes and unwritten data are read as they are'; then
    needs python3
    prepare_fast_storage
    resize big $((100 * MiB))
    cat letters >>big
    crcsum --no-cache --no-names big
    printed "$(zlib_crc big)"
    said_nothing
fi

if test_case 'direct reading goes on when no thread can be started'; then
    prepare_fast_storage
    on_fast_storage FAULT=pthread_create:EAGAIN crcsum big
    printed '2b72c422  big'
fi

if test_case 'standard input keeps its flags, and is left where the reading ended'; then
    needs python3
    prepare_fast_storage
    {
        crcsum --no-cache --no-names --length=50000001
        cat >rest
    } <big
    printed "$(zlib_crc big 0 50000001)"
    tail -c +50000002 big | cmp - rest
fi
