#!/usr/bin/env bash
# Choosing algorithms and kernels.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if test_case 'an algorithm is found by its name or an alias, in any spelling'; then
    for algorithm in CRC_32C XModem CRC-64/NVME crc3-gsm; do
        crcsum -a "$algorithm" <digits
    done
    printed 'e3069283  -' '31c3  -' 'ae8b14860a799888  -' '4  -'
fi

if test_case 'a value is padded to the width of its CRC'; then
    crcsum -a crc17-can-fd digits
    printed '04f03  digits'
fi

if test_case 'an ambiguous name is refused, with what it may mean'; then
    fails crcsum -a crc16 digits
    said 'different CRCs.*crc16-xmodem, crc16-arc'
fi

if test_case 'a misspelled name is refused, with the nearest one'; then
    fails crcsum -a crc64-nvem digits
    said "unknown algorithm 'crc64-nvem'.*crc64-nvme"
fi

if test_case 'a CRC wider than 64 bits is refused'; then
    fails crcsum -a CRC-82/DARC digits
    said 'wider than 64 bits'
fi

if test_case 'a custom CRC may have 64 bits, but not 65'; then
    crcsum -a width=64,poly=0x42f0e1eba9ea3693 digits
    printed '6c40df5f0b497347  digits'
    fails crcsum -a width=65,poly=0x1b digits
    said 'wider than 64 bits'
fi

if test_case '-a takes 112 names, and no more'; then
    names=crc32$(printf ',crc32%.0s' {2..112})
    crcsum -a "$names" digits | grep -c cbf43926
    printed 112
    fails crcsum -a "$names,crc32" digits
    said 'at most 112 names'
fi

if test_case 'an endless name before parameters is refused'; then
    fails crcsum -a "crc32$(printf %09999d 0) init=0" digits
    said 'unknown algorithm'
fi

if test_case 'a custom CRC is given by its parameters'; then
    crcsum -a 'width=16 poly=0x1021 init=0xffff' digits
    printed '29b1  digits'
fi

if test_case 'a wrong check= is refused, with the right one'; then
    fails crcsum -a width=16,poly=0x1021,check=1 digits
    said 'check=0x31c3'
fi

if test_case 'a parameter with more bits than the width is refused'; then
    fails crcsum -a width=8,poly=0x107 digits
    said "'poly' has more bits"
    for parameter in init xorout check residue; do
        fails crcsum -a "width=8,poly=7,$parameter=0x100" digits
        said "'$parameter' has more bits"
    done
fi

if test_case 'a custom CRC has no tag'; then
    fails crcsum --tag -a width=8,poly=7 digits
    said '--tag.*custom'
fi

if test_case 'each listed algorithm is a custom CRC that passes its check'; then
    crcsum --list-algorithms | sed 's/  aliases:.*//' >algorithms
    while read -r _ parameters; do
        crcsum -a "$parameters" digits
    done <algorithms >values
    grep -c '  digits$' values
    printed 112
fi

if test_case 'every runnable kernel gives the same value'; then
    kernels=$(crcsum -a crc32c --list-kernels | awk '$2 != "unavailable" { print $1 }')
    test -n "$kernels"
    for kernel in $kernels; do
        crcsum -a crc32c -k "$kernel" digits
        printed 'e3069283  digits'
    done
fi

if test_case 'auto is the last runnable kernel'; then
    crcsum --list-kernels | awk '$2 != "unavailable" { print $2 }' | tail -n 1
    printed selected
fi

has_zen_5_with_gfni() {
    grep -q AuthenticAMD /proc/cpuinfo && grep -qw gfni /proc/cpuinfo &&
        awk '/^cpu family/ { exit $NF < 26 }' /proc/cpuinfo && crcsum -k avx512 digits
}

if test_case '--debug names the matrix ring and matrix folding, for a CRC that has them'; then
    provided 'needs Zen 5, and the avx512 kernel' has_zen_5_with_gfni
    crcsum --debug -a crc32c digits
    printed 'e3069283  digits'
    said 'using the avx512 kernel, with the matrix ring.*, with matrix folding'
    crcsum --debug -a crc64-nvme digits
    printed 'ae8b14860a799888  digits'
    said 'using the avx512 kernel crcsum'
fi

if test_case '--debug names the kernel'; then
    crcsum --debug -k portable digits
    printed 'cbf43926  digits'
    said 'crc32: using the portable kernel'
fi

if test_case 'an unknown kernel is refused, with the known ones'; then
    fails crcsum -k turbo digits
    said "unknown kernel 'turbo'.*auto, portable"
fi

if test_case 'a kernel for another CRC is refused'; then
    provided 'needs the sse42 kernel' crcsum -a crc32c -k sse42
    fails crcsum -k sse42 digits
    said 'sse42 cannot be used for crc32.*CRC-32C'
fi

if test_case '--benchmark gives the portable kernel a speed at every size'; then
    crcsum --benchmark -a crc32c >table
    grep -c portable table
    printed 1
    awk '$2 > 0 && $1 ~ /^[0-9]+$/ { print $1 }' table
    printed 3 16 31 64 131 255 517 1420 2041 8192 16384 262144
fi
