#!/usr/bin/env bash
# Common slips get their cause: a mistyped option, a path in the wrong place, and the wrong file.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if test_case '-q is --quiet'; then
    printf '%s\n' 'cbf43926  digits' '00000000  letters' | fails crcsum -qc
    printed 'letters: FAILED'
    said 'did NOT match'
fi

for word in -check -ch -hc -help; do
    if test_case "-h among other letters is an error: $word"; then
        fails crcsum "$word" digits
        said "^crcsum: -h must stand alone, and not in '$word'"
    fi
done

if test_case '-h alone prints the help, which ends with its examples'; then
    crcsum -c -h >summary
    tail -n 7 summary | head -n 1
    printed 'Examples:'
fi

for row in --chekc:--check --verify:--check -check:--check -quiet:--quiet '--crc32c:-a crc32c' \
    --exclued=x:--exclude --nocache:--no-cache; do
    if test_case "an unknown option gets a suggestion: $row"; then
        fails crcsum -b "${row%:*}" digits
        said "; did you mean ${row#*:}\\?"
    fi
done

for word in --frobnicate -x; do
    if test_case "an option that is like no other gets none: $word"; then
        fails crcsum "$word"
        said "^crcsum: [^;]* Try 'crcsum --help'"
    fi
done

for row in 'width=32 poly=0xedb88320 init=0xffffffff refin=true xorout=0xffffffff|, as in crc32' \
    'width=16 poly=0xa001 init=0xffff refin=true|, as in crc16-modbus' \
    'width=16 poly=0xa001 init=0x1234 refin=true|'; do
    if test_case "a reversed polynomial names the CRC that fits in all, or none: $row"; then
        crcsum -a "${row%|*}" digits >/dev/null
        said "reversed form of poly=0x[0-9a-f]*${row#*|} \$"
    fi
done

make_archive() {
    mkdir -p archive/tree/{inner,unlisted}
    cp digits archive/tree/a
    cp letters archive/tree/inner/b
    crcsum -C archive -q --update=KEPT tree
}

for path in . absolute; do
    if test_case "--only means the working directory as the shell does: $path"; then
        make_archive
        cd archive/tree/inner
        crcsum -c --only="${path/absolute/$PWD}" ../../KEPT
        printed '../../tree/inner/b: OK'
        cd ../unlisted
        fails crcsum -c --only="${path/absolute/$PWD}" ../../KEPT
        said 'no entry lies at or below it'
    fi
done

if test_case '--only takes a name as the list spells it, unless the shell has that name'; then
    make_archive
    crcsum -qc --only=tree/inner archive/KEPT
    mkdir -p tree/inner
    fails crcsum -c --only=tree/inner archive/KEPT
    said 'no entry lies at or below it'
fi

if test_case 'a list that is here, and not in the directory of -C, gets a command that works'; then
    mkdir 'the copy'
    mv digits 'the copy'
    echo 'cbf43926  digits' >'my list'
    fails crcsum -C 'the copy' -c 'my list' 2>messages
    sed -n 's/.*by the list here: //p' messages | sh
    printed 'digits: OK'
    fails crcsum -C 'the copy' -c gone
    said '^crcsum: gone: No such file or directory $'
fi

if test_case 'names on lines get their cause, unless a file has that name'; then
    printf 'digits\nletters\n' | fails crcsum --files0-from=-
    said 'names are on lines, but each must end in NUL'
    cp digits $'a\nb'
    printf 'a\nb' | crcsum --files0-from=-
    printed '\cbf43926  a\nb'
fi

if test_case 'an empty list is called empty, and one of comments is not'; then
    fails crcsum -c empty
    said 'empty: it is empty'
    echo '# a comment' | fails crcsum -c
    said '^crcsum: [^:]*: no properly formatted checksum lines found $'
fi

# The values are xxhsum's.
if test_case 'a list of which no entry matches may be of another algorithm'; then
    printf '%s\n' '8cb841db40e6ae83  digits' '44bc2cf5ad770999  letters' >list
    fails crcsum -c list >/dev/null
    said 'list: no entry matches crc64-nvme or crc64-xz; .*another algorithm'
fi

for first in 'cbf43926  digits' 'CRC32 (digits) = 11112222' 'fc891918  digits'; do
    if test_case "that is not said after a match, a tag or another cause: $first"; then
        printf '%s\n' "$first" 'CRC32 (letters) = 33334444' | fails crcsum -c >/dev/null 2>messages
        fails grep 'no entry matches' messages
    fi
done

# shellcheck disable=SC2094 # that is the slip under test
if test_case 'an operand that is the output is skipped, so that the list can pass'; then
    crcsum digits list letters >list
    said '^crcsum: list: skipped, since it is the output $'
    crcsum -c list
    printed 'digits: OK' 'letters: OK'
    fails crcsum list >list
    said 'skipped'
fi

# shellcheck disable=SC2094 # it is read before it is written
if test_case 'a trailer can be appended to its own file'; then
    crcsum --raw --endian=little digits >>digits
    crcsum --check-trailer digits
    printed 'digits: OK'
fi

make_erased() {
    head -c 70000 /dev/zero | tr '\0' '\377'
}

make_firmware() {
    printf '\001\000\000\040\n1234 digits\nface letters\n'
    head -c 70000 /dev/zero
}

make_program() {
    cat "$BASH"
}

for kind in erased firmware program; do
    if test_case "a file that is not text is called so, and nothing else: $kind"; then
        "make_$kind" >image
        fails crcsum -c image
        said '^crcsum: image: it is not text, so it is no list $'
        fails crcsum -c < <(cat image 2>/dev/null)
        said '^crcsum: [^:]*: it is not text, so it is no list $'
        fails crcsum --update=image digits
        said 'image: it is not text'
        "make_$kind" | cmp - image
    fi
done

if test_case 'a list is still read if it has control characters, or has lost its first page'; then
    cp digits $'a\001b'
    printf '# a comment\r\n31c3  a\001b\r\n' | crcsum -qc
    head -c 4096 /dev/zero | tr '\0' '\377' >list
    printf '\n%s\n' 'cbf43926  digits' >>list
    fails crcsum -c list
    printed 'digits: OK'
    said 'line 1 is not an entry'
fi

if test_case 'a file that is not text is called so even if a pipe gives its first line apart'; then
    { echo '%PDF-1.4'; sleep 0.2; printf '1 0 obj\n\001\002\n'; } | fails crcsum -c
    said '^crcsum: [^:]*: it is not text, so it is no list $'
fi

# In CP1251 the last letter of the Russian alphabet is the byte 255, and a word may end in two.
if test_case 'a list in an old code page is text'; then
    printf 'A heading \377\377\n31c3  digits\n' | fails crcsum -c
    printed 'digits: OK'
    said 'line 1 is not an entry'
fi

make_zip() {
    needs zip
    crcsum letters >list
    zip -q0 - digits list
}

make_7z() {
    needs 7zz
    7zz a packed.7z digits >/dev/null
    cat packed.7z
}

make_gzip() {
    needs gzip
    gzip <digits
}

make_hex() {
    printf '%s\r\n' :040000003132333432 :00000001FF
}

for row in 'zip:unzip -t' '7z:7z t' 'gzip:gzip -t' 'hex:objcopy -I ihex'; do
    if test_case "a container gets its own tool, as a list and when it fails: $row"; then
        "make_${row%:*}" >packed
        fails crcsum -c packed
        said "^crcsum: packed: it is [^:]*, so it is no list; ${row#*:}[^:]*\$"
        fails crcsum --expect=cbf43926 packed >/dev/null
        said "packed: hint: .*its contents; ${row#*:}"
        fails crcsum --check-trailer packed >/dev/null
        said "packed: hint: .*its contents; ${row#*:}"
    fi
done

for size in 16 512; do
    if test_case "the value of a ROM without its header gets its range: $size"; then
        count_to 200 >numbers
        head -c "$size" numbers | cat - digits >rom
        fails crcsum --expect=cbf43926 rom >/dev/null
        said "rom: hint: --offset=$size gives that value"
        crcsum -q --expect=cbf43926 --offset="$size" rom
        fails crcsum --expect=cbf43925 rom >/dev/null 2>messages
        fails grep offset= messages
    fi
done

# That of crc8-smbus for the digits is f4. One header in 256 would give it by chance.
if test_case 'a short value is no evidence of a header'; then
    printf 'sixteen bytes...' | cat - digits >rom
    fails crcsum -a crc8-smbus --expect=f4 rom >/dev/null 2>messages
    fails grep offset= messages
fi
