#!/usr/bin/env bash
# Large files, threads, faults and limits.
# Values not in harness.sh are from zlib, rhash and binascii.
# shellcheck disable=SC2002 # cat makes the input a pipe
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 9000000 >"$scratch/big" # 70,888,896 bytes
    mkdir "$scratch/many"
    for name in {1000..3999}; do
        printf 123456789 >"$scratch/many/$name"
    done
fi

# A test that changes big copies it instead.
link_fixtures() {
    ln "$scratch/big" big
    ln -s "$scratch/many" many
}

# Usage: strike FAULT ARGUMENT...
# The library strikes at an exact moment, where a second process could only race.
strike() {
    with_faults FAULT="$1" crcsum "${@:2}"
}

if test_case 'any number of jobs gives the same value'; then
    link_fixtures
    for jobs in 1 2 3 64; do
        crcsum -a crc32 -j "$jobs" big
        crcsum -a crc32c -j "$jobs" big
        crcsum -a xmodem -j "$jobs" big
        printed '2b72c422  big' '413e25a0  big' 'b7d4  big'
    done
fi

if test_case 'a large standard input is read from its offset, and left at its end'; then
    link_fixtures
    {
        read -r _
        crcsum -j 4
        wc -c | tr -d ' '
    } <big
    printed 'cd33e5c6  -' 0
fi

if test_case 'a large file is checked by two candidate algorithms in one pass'; then
    link_fixtures
    echo '2b72c422  big' >list
    crcsum -c -j 3 list
    printed 'big: OK'
    said_nothing
    echo '413e25a0  big' >list
    crcsum -c -j 3 list
    printed 'big: OK'
    said 'is crc32c'
fi

if test_case 'a pipe is checked by two candidate algorithms in one pass'; then
    link_fixtures
    echo '2b72c422  -' >list
    cat big | crcsum -c list
    printed '-: OK'
    said_nothing
    echo '413e25a0  -' >list
    cat big | crcsum -c list
    printed '-: OK'
    said 'is crc32c'
fi

if test_case 'a pipe gives the same value as its file'; then
    link_fixtures
    cat big | crcsum
    printed '2b72c422  -'
fi

if test_case '-j takes only a positive number'; then
    for jobs in 0 -1 2x; do
        fails crcsum -j "$jobs" digits
        said "'$jobs'"
    done
fi

if test_case '--debug says how a file is read'; then
    crcsum --debug digits
    printed 'cbf43926  digits'
    said 'digits: read $'
fi

# With a minute at each look at the clock, both methods take the same time.
if test_case 'a large cached file is mapped if reading it is no faster'; then
    needs_faults
    cp "$scratch/big" big
    with_faults MINUTE_EVERY=1 crcsum --debug -j 1 big
    printed '2b72c422  big'
    said 'big: mapped'
fi

if test_case 'output and messages keep their order'; then
    link_fixtures
    {
        printf 'cbf43926  %s\n' many/1*
        printf '%s\n' '2b72c422  big' 'crcsum: gone'
        printf 'cbf43926  %s\n' many/2*
        printf '%s\n' '2b72c422  big' 'crcsum: .'
        printf 'cbf43926  %s\n' many/3*
    } >wanted
    for jobs in 1 2 8; do
        fails crcsum -j "$jobs" many/1* big gone many/2* big . many/3* >output 2>&1
        cut -d : -f 1,2 output | cmp - wanted
    done
fi

if test_case 'verdicts and warnings keep their order'; then
    link_fixtures
    printf 'cbf43926  %s\n' many/* | sed '2000s/^/x/' >list
    fails crcsum -cw -j 8 list >output 2>&1
    sed -n 1999,2001p output | cut -d : -f 1-3
    printed 'many/2998: OK' 'crcsum: list: 2000' 'many/3000: OK'
    sed -n '$=' output
    printed 3002
fi

if test_case 'streams are read in turn'; then
    link_fixtures
    cat letters | crcsum -j 4 many/100? - /dev/stdin - | tail -n 3
    printed '352441c2  -' '00000000  /dev/stdin' '00000000  -'
fi

if test_case "the run's own output is read in turn, with all the bare values before it"; then
    link_fixtures
    for jobs in 1 4; do
        # shellcheck disable=SC2094 # that is the point
        crcsum -j "$jobs" --no-names many/100? big output >output
        tail -n 1 output
        printed 38b7edec
    done
fi

if test_case 'FIFOs are opened in turn'; then
    link_fixtures
    mkfifo first second
    {
        cat digits >first
        cat letters >second
    } &
    crcsum -j 4 many/100? first second | tail -n 2
    printed 'cbf43926  first' '352441c2  second'
    wait $!
fi

if test_case 'the lines of parallel runs do not interleave'; then
    link_fixtures
    printf '%s\n' many/* many/* many/* | xargs -P 4 -n 1500 crcsum |
        grep -c '^cbf43926  many/....$'
    printed 9000
fi

for jobs in 1 4; do
    if test_case "finished lines are not held behind a slow file, -j $jobs"; then
        link_fixtures
        mkfifo slow
        crcsum -j "$jobs" many/100? slow | {
            head -n 10 | tail -n 1
            cat letters >slow
            cat
        }
        printed 'cbf43926  many/1009' '352441c2  slow'
    fi
done

if test_case 'verdicts are not held behind a slow list'; then
    link_fixtures
    printf 'cbf43926  %s\n' many/100? >list
    mkfifo slow
    cat list slow | crcsum -c -j 4 | {
        head -n 10 | tail -n 1
        : >slow
        cat
    }
    printed 'many/1009: OK'
fi

if test_case 'a hole of 1 TiB is summed without being read'; then
    cp digits sparse
    resize sparse $((1024 * GiB))
    cat letters >>sparse
    crcsum sparse
    printed '75a4ab7c  sparse'
fi

if test_case 'holes between data give the same value as the zeros in a pipe'; then
    resize sparse 9000001
    cat "$scratch/big" >>sparse
    resize sparse $(($(size_of sparse) + 5000003))
    cat digits >>sparse
    resize sparse $(($(size_of sparse) + 7 * MiB))
    cat sparse | crcsum >wanted
    crcsum -j 3 <sparse | cmp - wanted
fi

if test_case 'a range may end within a hole'; then
    cp digits sparse
    resize sparse $((100 * MiB))
    cat letters >>sparse
    crcsum --length=50000000 sparse
    printed 'ed8264b9  sparse'
fi

if test_case 'a file whose size lies is read to its real end'; then
    provided 'needs /proc and /sys' test -e /sys/devices/system/cpu/online
    link_fixtures
    for file in /proc/version /sys/devices/system/cpu/online; do
        crcsum -j 2 many/100? "$file" | sed -n '$s/ .*//p' >>by_name
        cat "$file" | crcsum | sed 's/ .*//' >>by_pipe
    done
    cmp by_name by_pipe
    uniq by_name | grep -c .
    printed 2
fi

shrank='big: the file shrank while it was read'

for jobs in 1 4; do
    if test_case "a file fails if it is cut under a mapping, -j $jobs"; then
        needs_faults
        cp "$scratch/big" big
        fails strike mmap:cut -j "$jobs" big letters
        printed '352441c2  letters'
        said "$shrank"
    fi

    if test_case "a file fails if it is cut during reads, -j $jobs"; then
        needs_faults
        cp "$scratch/big" big
        fails strike pread:cut -j "$jobs" big
        said "$shrank"
    fi
done

if test_case 'a file fails if it is cut within its last page'; then
    needs_faults
    cp "$scratch/big" big
    fails strike mmap:trim big
    said "$shrank"
fi

if test_case 'a file fails if it is cut and then grows back'; then
    needs_faults
    cp "$scratch/big" big
    fails strike pread:blink -j 1 big
    said "$shrank"
fi

if test_case 'a small file fails if it is cut'; then
    needs_faults
    count_to 99 >big # the library knows no other name
    fails strike read:cut big
    said "$shrank"
fi

if test_case 'a cut is not taken for a final hole'; then
    needs_faults
    cp digits big
    resize big "$GiB"
    fails strike lseek:cut big
    said "$shrank"
fi

if test_case 'a file that grows is read to its end'; then
    needs_faults
    cp "$scratch/big" big
    strike pread:grow big >output
    said '^crcsum: big: the file grew while it was read; .*do not trust this CRC $'
    cat big | crcsum | sed s/-/big/ | cmp - output
    tail -c 5 big
    printed more
fi

if test_case 'a file that grows is read to its end, even if it had ended with a block'; then
    needs_faults
    head -c 1048576 "$scratch/big" >big
    strike read-big:grow big
    printed 'd97d84de  big'
    said 'big: .*grew'
fi

if test_case 'an I/O error in a piece fails its file, and the others go on'; then
    needs_faults
    link_fixtures
    fails strike pread:EIO big letters
    printed '352441c2  letters'
    said 'big: I(nput)?/(O|output) error'
fi

if test_case 'an I/O error fails a large file that is read in small parts'; then
    needs_faults
    link_fixtures
    fails strike pread:EIO:3 --part-size=512K big
    said 'big: I(nput)?/(O|output) error'
fi

if test_case 'an I/O error in a stream fails it'; then
    needs_faults
    link_fixtures
    # cat loses its reader.
    { cat big 2>/dev/null || true; } | fails strike read:EIO
    said 'I(nput)?/(O|output) error'
fi

if test_case 'a fault under a mapping falls back on reading'; then
    needs_faults
    cp "$scratch/big" big
    strike mmap:fault big
    printed '2b72c422  big'
fi

# Under --swap the bytes before the fault have gone into the CRC already.
if test_case 'a fault late in a mapping counts no byte twice'; then
    needs_faults
    cp "$scratch/big" big
    with_faults STRUCK=struck FAULT=mmap:late-fault crcsum --swap=4 big
    printed 'd0538d9d  big'
    test -e struck
fi

if test_case 'an interrupted read is tried again'; then
    needs_faults
    link_fixtures
    strike pread:EINTR big
    strike read:EINTR digits
    printed '2b72c422  big' 'cbf43926  digits'
fi

if test_case 'the run goes on when no thread can be started'; then
    needs_faults
    link_fixtures
    strike pthread_create:EAGAIN -j 4 big many/* | cut -c 1-8 | uniq
    printed 2b72c422 cbf43926
fi

if test_case 'a small file starts no thread'; then
    needs_faults
    strike pthread_create:abort -j 4 --progress digits
    printed 'cbf43926  digits'
fi

if test_case '32 MiB of address space is enough for a large file and a long list'; then
    provided 'the program needs more' sh -c 'ulimit -v 32768 && crcsum'
    link_fixtures
    awk 'BEGIN { while (count++ < 300000) print "cbf43926  digits" }' >list
    (
        ulimit -v 32768
        crcsum -j 64 big
        crcsum -c -j 64 --quiet list
    )
    printed '2b72c422  big'
fi

if test_case 'many jobs make do with few descriptors'; then
    link_fixtures
    for limit in 6 12 16; do
        (
            ulimit -n "$limit"
            crcsum -r -j 32 many big
        ) | cut -c 1-8 | uniq -c | xargs
        printed '3000 cbf43926 1 2b72c422'
    done
fi
