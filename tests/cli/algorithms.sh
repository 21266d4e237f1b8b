#!/bin/sh
# Choosing algorithms and kernels.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

check 'names and aliases' 'for a in CRC_32C XModem CRC-64/NVME crc3-gsm; do crcsum -a $a <c; done' \
    'e3069283  -\n31c3  -\nae8b14860a799888  -\n4  -\n'
check 'values are padded to the width' 'crcsum -a crc17-can-fd c' '04f03  c\n'
check 'an ambiguous name' 'crcsum -a crc16 c' '' 1 'different CRCs.*crc16-xmodem, crc16-arc'
check 'a near miss' 'crcsum -a crc64-nvem c' '' 1 "unknown algorithm 'crc64-nvem'.*crc64-nvme"
check 'too wide' 'crcsum -a CRC-82/DARC c' '' 1 'wider than 64 bits'
check 'a custom CRC' 'crcsum -a "width=16 poly=0x1021 init=0xffff" c' '29b1  c\n'
check 'a wrong check=' 'crcsum -a width=16,poly=0x1021,check=1 c' '' 1 'check=0x31c3'
check 'a bad parameter' 'crcsum -a width=8,poly=0x107 c' '' 1 "'poly' has more bits"
check 'a custom CRC has no tag' 'crcsum --tag -a width=8,poly=7 c' '' 1 '--tag.*custom'
check 'each listed line is a custom CRC that passes its check' \
    'crcsum --list-algorithms | sed "s/  aliases:.*//" | while read -r _ line; do
        crcsum -a "$line" c; done | grep -c "  c$"' '112\n'

check 'every runnable kernel' 'for k in $(crcsum -a crc32c --list-kernels |
    awk "\$2 != \"unavailable\" { print \$1 }"); do crcsum -a crc32c -k $k c; done | uniq' \
    'e3069283  c\n'
check 'auto is the last runnable kernel' \
    'crcsum --list-kernels | awk "\$2 != \"unavailable\" { s = \$2 } END { print s }"' 'selected\n'
check '--debug' 'crcsum --debug -k portable c' 'cbf43926  c\n' 0 'crc32: using the portable kernel'
check 'an unknown kernel' 'crcsum -k turbo c' '' 1 "unknown kernel 'turbo'.*auto, portable"
provided 'needs the sse42 kernel' crcsum -a crc32c -k sse42
check 'a kernel for another CRC' 'crcsum -k sse42 c' '' 1 'sse42 cannot be used for crc32.*CRC-32C'
check '--benchmark' 'crcsum --benchmark -a crc32c >t && grep -c "portable" t &&
    awk "\$2 > 0 && \$1 ~ /^[0-9]+\$/ { print \$1 }" t | xargs' \
    '1\n3 16 31 64 131 255 517 1420 2041 8192 16384 262144\n'
