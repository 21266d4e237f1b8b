#!/usr/bin/env bash
# Lists that real tools write, real tools on our lists, and a real server's slots.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    count_to 400000 >"$scratch/big"
fi

# The first name starts like a digest, and the second like a comment.
files=('20240101 x' '#1' big $'caf\303\251' empty 'sub/a b')

make_files() {
    mkdir sub
    cp "$scratch/big" big
    tee '20240101 x' <letters >'#1'
    tee $'caf\303\251' <digits >'sub/a b'
}

# Usage: list_is_read LIST [ALGORITHM]
# All six files pass, with a remark on the algorithm if one is given, and a change is caught.
list_is_read() {
    crcsum -c --strict "$1" | grep -c ': OK$'
    printed 6
    if (($# == 2)); then
        said "the algorithm is $2"
    fi
    echo >>big
    fails crcsum -c --status "$1"
}

for options in '' --simple '--crc32 --bsd' '--crc32c --bsd' '--crc32 --simple --base64'; do
    if test_case "we read the list of rhash${options:+ $options}"; then
        needs rhash
        make_files
        read -ra command <<<"rhash $options"
        "${command[@]}" "${files[@]}" >list
        list_is_read list
    fi
done

if test_case 'we read the list of rhash --crc32c'; then
    needs rhash
    make_files
    rhash --crc32c "${files[@]}" >list
    list_is_read list crc32c
fi

if test_case 'we read the list of cksfv'; then
    needs cksfv
    make_files
    cksfv "${files[@]}" >list
    list_is_read list
fi

if test_case 'we read the crc32 list of 7-Zip'; then
    needs 7zz
    make_files
    LC_ALL=C.UTF-8 7zz a -thash list.crc32 "${files[@]}" >/dev/null
    list_is_read list.crc32
fi

if test_case 'we read the crc64 list of 7-Zip'; then
    needs 7zz
    make_files
    LC_ALL=C.UTF-8 7zz a -thash list.crc64 "${files[@]}" >/dev/null
    list_is_read list.crc64 crc64-xz
fi

if test_case 'we read the list of cksum'; then
    needs cksum
    make_files
    cksum "${files[@]}" >list
    list_is_read list crc32-cksum
fi

# With three more names that an SFV reader could misread.
make_our_sfv() {
    make_files
    tee ';x' '*y' <digits >' z'
    crcsum --sfv "${files[@]}" ';x' '*y' ' z' >list.sfv
}

if test_case 'rhash reads our SFV'; then
    needs rhash
    make_our_sfv
    rhash -c list.sfv | grep -c '  OK *$'
    printed 9
fi

if test_case 'cksfv reads our SFV'; then
    needs cksfv
    make_our_sfv
    cksfv -f list.sfv 2>&1 | grep -c '  OK$'
    printed 9
fi

if test_case 'rhash reads our other lists'; then
    needs rhash
    make_files
    crcsum "${files[@]}" >plain
    crcsum -a crc32c --tag "${files[@]}" >tagged
    rhash -c plain tagged | grep -c '  OK *$'
    printed 12
fi

# Keys of any bytes, thick with braces, as hex escapes for Redis and as octal ones for printf.
make_keys_and_questions() {
    cat >keys.awk <<'END'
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
    awk -f keys.awk | sh >keys
}

# A subshell, so that the trap that stops the server leaves the harness's own in place.
ask_redis() (
    # Cluster mode insists on a port for its bus, which nothing here uses.
    redis-server --port 0 --unixsocket socket --cluster-enabled yes --save '' \
        --bind 127.0.0.1 --cluster-port $((20000 + $$ % 10000)) >log &
    server=$!
    trap 'kill "$server"; wait' EXIT
    await test -S socket
    redis-cli -s socket
)

if test_case '10,000 keys get the slots that CLUSTER KEYSLOT gives'; then
    needs redis-server redis-cli
    make_keys_and_questions
    ask_redis <questions >slots
    crcsum --keyslot -z --no-names keys | tr '\0' '\n' | cmp - slots
    grep -c '^[0-9]' slots
    printed 10000
fi

# Both filters append a little-endian CRC. Each size is whole words, and the last is read in pieces.
if test_case "we check, write and identify srecord's trailers"; then
    needs srec_cat
    count_to 1000000 >numbers
    for size in 4 1000 4200000; do
        head -c "$size" numbers >data
        srec_cat data -binary -crc32-l-e "$size" -o plain -binary
        crcsum --check-trailer plain
        printed 'plain: OK'
        srec_cat data -binary -STM32 "$size" -o stm -binary
        crcsum -a crc32-mpeg-2 --swap=4 --endian=little --check-trailer stm
        printed 'stm: OK'
        crcsum -a crc32-mpeg-2 --swap=4 --endian=little --raw data >trailer
        cat data trailer | cmp - stm
    done
    crcsum --identify stm | sed -n 1p
    printed '-a crc32-mpeg-2 --endian=little --swap=4'
    ignore_messages # A narrow CRC may also fit one sample, by chance.
fi

# The CRC comes first, in the target's byte order.
if test_case "U-Boot's environment images pass in either byte order"; then
    needs mkenvimage
    printf '%s\n' bootdelay=3 baudrate=115200 >text
    mkenvimage -s 8192 -o little text
    mkenvimage -b -s 8192 -o big text
    for order in little big; do
        crc=$(od -An -N4 -tx1 "$order")
        crcsum --offset=4 --endian="$order" --expect="$crc" "$order"
        printed "$order: OK"
    done
fi
