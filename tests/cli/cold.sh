#!/usr/bin/env bash
# Storage that is slow or refuses hints, by storage.c. Values are zlib's.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 9000000 >"$scratch/big" # 70,888,896 bytes
    mkdir -p "$scratch"/tree/{10..49}/{a,b}
    for name in tree/{10..49}/{a,b}/{1..8}; do
        printf 123456789 >"$scratch/$name"
        echo "cbf43926  $name"
    done >"$scratch/list"
fi

prepare_storage() {
    needs_faults
    ln "$scratch/big" "$scratch/list" .
    ln -s "$scratch/tree" tree
}

# Only where crcsum asks with preadv2 can the library call data cold.
prepare_cold_storage() {
    provided 'needs preadv2' grep 'HAVE_DECL_PREADV2 1' "$builddir/config.h"
    prepare_storage
}

slow_crcsum() {
    with_faults STORAGE=slow crcsum "$@"
}

# Asserts a condition on the last run's figures, which storage.c names.
storage_saw() {
    # shellcheck source=/dev/null
    . ./seen
    if ! (($1)); then
        explain "wanted $1, and saw $(<seen)"
        return 1
    fi
}

if test_case 'opens and listings overlap, and keep their order'; then
    prepare_storage
    slow_crcsum -r tree | cmp - list
    storage_saw 'opens >= 8'
    storage_saw 'listings >= 4'
fi

if test_case 'small files are asked for ahead'; then
    prepare_storage
    slow_crcsum -c --quiet list
    storage_saw 'asked > 9 * 600'
fi

if test_case '-j caps the threads that open files'; then
    prepare_storage
    slow_crcsum -j 2 -c --quiet list
    storage_saw 'opens == 2'
fi

if test_case '-j 1 reads ahead without a thread'; then
    prepare_storage
    slow_crcsum -j 1 -c --quiet list
    storage_saw 'opens == 1'
    storage_saw 'asked > 9 * 600'
fi

if test_case 'errors and streams keep their place in the output'; then
    prepare_storage
    operands=(tree/1*/*/* gone - tree/2*/*/* big . tree/3*/*/* big)
    fails crcsum -j 1 "${operands[@]}" <letters >wanted 2>&1
    fails slow_crcsum "${operands[@]}" <letters 2>&1 | cmp - wanted
    grep -c ^cbf43926 wanted
    printed 480
fi

if test_case 'an audit of slow storage finds the files that have moved'; then
    prepare_storage
    cp -RL tree copy
    mv copy/20 copy/moved
    sed 's| tree/| copy/|' list | fails slow_crcsum -c --quiet --audit=copy | grep -c MOVED
    printed 16
    said '624 OK'
fi

if test_case 'a walk of slow storage reports a loop, and goes on'; then
    prepare_storage
    cp -RL tree copy
    ln -s ../.. copy/30/a/up
    fails slow_crcsum -rL copy | grep -c .
    printed 640
    said 'copy/30/a/up: file system loop'
fi

if test_case 'a walk of slow storage makes do with few descriptors'; then
    prepare_storage
    for limit in 6 16 40; do
        (
            ulimit -n "$limit"
            slow_crcsum -r tree/1?
        ) | grep -c .
        printed 160
    done
fi

if test_case 'a walk of slow storage goes on when no thread can be started'; then
    prepare_storage
    with_faults STORAGE=slow FAULT=pthread_create:EAGAIN crcsum -r tree/1? | grep -c .
    printed 160
fi

if test_case 'a hint that is refused fails nothing'; then
    prepare_storage
    with_faults STORAGE=refusing crcsum -r tree/1? big | tail -n 1
    printed '2b72c422  big'
    said_nothing
    with_faults STORAGE=refusing crcsum --tee big >/dev/null
    said '^2b72c422  big $'
fi

if test_case 'a large file on slow storage goes through the cache'; then
    prepare_cold_storage
    for jobs in 1 8; do
        slow_crcsum --debug -j "$jobs" big
        printed '2b72c422  big'
        said 'big: read through the cache, behind a read-ahead'
    done
fi

if test_case 'a large file on slow storage is copied whole under --tee'; then
    prepare_cold_storage
    slow_crcsum --tee big | cmp - big
    said '^2b72c422  big $'
fi

if test_case 'a large file on slow storage is read to its end under --lines'; then
    prepare_cold_storage
    slow_crcsum --lines big | tail -n 1 | cut -c 11-
    printed 9000000
fi

if test_case 'nothing outside a range is asked for'; then
    prepare_cold_storage
    slow_crcsum --offset=1000001 --length=9MB big
    printed 'fe800435  big'
    storage_saw 'asked <= 9000000'
    storage_saw 'asked_end <= 10000001'
fi

if test_case 'a hole is not asked for'; then
    prepare_cold_storage
    cp digits sparse
    resize sparse $((1024 * GiB))
    cat letters >>sparse
    slow_crcsum sparse
    printed '75a4ab7c  sparse'
    storage_saw 'asked < 1 << 22'
fi

# A probe, a prefetch or a read out of order could start a cloud drive's download again.
for arguments in big '-j 1 big' '--no-cache big' '--length=-1 big' '--offset=1 big' \
    '--part-size=1M big' 'big tree/10/a/1 big' '-c list' '--no-cache -c list' '-r tree'; do
    if test_case "FUSE gets no probe or prefetch, and keeps its read-ahead: $arguments"; then
        needs_file_system_mock
        prepare_cold_storage
        read -ra words <<<"$arguments"
        crcsum "${words[@]}" >wanted 2>/dev/null
        with_faults STORAGE=slow FILE_SYSTEM=fuse crcsum "${words[@]}" 2>/dev/null | cmp - wanted
        storage_saw 'asked == 0 && probes == 0'
        storage_saw 'random == 0 && sequential > 0'
    fi
done

if test_case 'FUSE on a real device is prefetched like any disk'; then
    needs_file_system_mock
    needs_disk
    prepare_cold_storage
    with_faults STORAGE=slow FILE_SYSTEM=fuseblk crcsum -c --quiet list
    storage_saw 'asked > 9 * 600'
fi

if test_case '-j caps the threads that read from FUSE'; then
    needs_file_system_mock
    prepare_storage
    with_faults STORAGE=slow FILE_SYSTEM=fuse crcsum -j 2 -c --quiet list
    storage_saw 'opens == 2'
fi
