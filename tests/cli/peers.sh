#!/bin/sh
# Lists that real tools write, real tools on our lists, and a real server's slots.
# shellcheck disable=SC2016 source=tests/cli/lib.sh
. "${srcdir:-.}/tests/cli/lib.sh"

setup='mkdir s; cp c "s/a b"; cp c "$(printf "caf\\303\\251")"; cp d "#1"; cp d "20240101 x"; seq 400000 >big
    set -- "20240101 x" "#1" big caf* nil s/*
    all_pass() { crcsum -c --strict "$1" 2>&1 | grep -c ": OK$"; echo >>big; crcsum -c --status "$1" || echo caught; }'
passed='6\ncaught\n'

for options in '' --simple '--crc32 --bsd' --crc32c '--crc32c --bsd' '--crc32 --simple --base64'; do
    needs rhash
    check "rhash $options" "rhash $options"' "$@" >l; all_pass l' "$passed"
done
needs cksfv
check 'cksfv' 'cksfv "$@" >l; all_pass l' "$passed"
for method in crc32 crc64; do
    needs 7zz
    check "7-Zip, $method" "LC_ALL=C.UTF-8 7zz a -thash l.$method"' "$@" >/dev/null; all_pass l.*' "$passed"
done
needs cksum
check 'cksum' 'cksum "$@" >l; all_pass l' "$passed"

ours='cp c ";x"; cp c "*y"; cp c " z"; crcsum --sfv "$@" ";x" "*y" " z" >l.sfv'
needs rhash
check 'rhash reads our SFV' "$ours"'; rhash -c l.sfv >out && grep -c "  OK *$" out' '9\n'
needs cksfv
check 'cksfv reads our SFV' "$ours"'; cksfv -f l.sfv >out 2>&1 && grep -c "  OK$" out' '9\n'
needs rhash
check 'rhash reads our other lists' 'crcsum "$@" >l; crcsum -a crc32c --tag "$@" >m
    rhash -c l m >out && grep -c "  OK *$" out' '12\n'

# Keys of any bytes, thick with braces, as hex escapes for Redis and as octal ones for printf.
cat >"$scratch/keys.awk" <<'END'
BEGIN {
    srand(1)
    for (key = 0; key < 10000; key++) {
        hex = octal = ""
        for (left = int(rand() * rand() * 80); left > 0; left--) {
            byte = rand() < 0.2 ? 123 + 2 * int(rand() * 2) : 1 + int(rand() * 255)
            hex = hex sprintf("\\x%02x", byte)
            octal = octal sprintf("\\%03o", byte)
        }
        print "CLUSTER KEYSLOT \"" hex "\"" >"questions"
        print "printf '" octal "\\000'"
    }
}
END
# Cluster mode insists on a port for its bus, which nothing here uses.
needs redis-server redis-cli
check '10,000 keys beside CLUSTER KEYSLOT' 'awk -f ../keys.awk | sh >keys
    redis-server --port 0 --unixsocket socket --cluster-enabled yes --save "" \
        --bind 127.0.0.1 --cluster-port $((20000 + $$ % 10000)) >log &
    trap "kill $!; wait" EXIT; n=0
    until [ -S socket ] || [ $((n += 1)) -gt 100 ]; do sleep 0.1; done
    redis-cli -s socket <questions >slots
    crcsum --keyslot -z --no-names keys | tr "\\0" "\\n" | cmp - slots && grep -c "^[0-9]" slots' '10000\n'

# Both append a little-endian CRC. Each size is whole words, and the last is read in pieces.
needs srec_cat
check "srecord's trailers" 'for size in 4 1000 4200000; do seq 1000000 | head -c $size >f
    srec_cat f -binary -crc32-l-e $size -o plain -binary; srec_cat f -binary -STM32 $size -o stm -binary
    crcsum --check-trailer plain; crcsum -a crc32-mpeg-2 --swap=4 --endian=little --check-trailer stm
    (cat f; crcsum -a crc32-mpeg-2 --swap=4 --endian=little --raw f) | cmp - stm; done | sort -u
    crcsum --identify stm 2>/dev/null | head -n 1' 'plain: OK\nstm: OK\n-a crc32-mpeg-2 --endian=little --swap=4\n'

# The CRC comes first, in the target's byte order.
needs mkenvimage
check "U-Boot's environment images" 'printf "bootdelay=3\\nbaudrate=115200\\n" >text
    mkenvimage -s 8192 -o little text; mkenvimage -b -s 8192 -o big text
    for order in little big; do crcsum --offset=4 --endian=$order --expect="$(od -An -N4 -tx1 $order)" $order; done' \
    'little: OK\nbig: OK\n'
