#!/usr/bin/env bash
# Exit 0 hides no unverified file, and messages name the cause.
# The crc32 of "85" is 00f56a27, and of "33" 0a6216d9, by Python's zlib.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

if is_first_pass; then
    # Their names are far more than a pipe holds.
    mkdir "$scratch/album"
    printf 'holiday_%s\n' {10000..29999} | (cd "$scratch/album" && xargs touch)
fi

if test_case 'an audit of an empty backup fails, and names -C, which checks the backup'; then
    mkdir tree backup
    cp digits tree
    crcsum -r tree >list
    fails crcsum -c --quiet --audit=backup list
    said 'no entry lies under backup.* -C'
    cp -R tree backup
    crcsum -C backup -c --audit=. <list
    printed 'tree/digits: OK'
    said '1 OK'
fi

if test_case 'an audit whose only entry is a link passes'; then
    mkdir tree
    ln -s ../digits tree/link
    crcsum tree/link | crcsum -c --quiet --audit=tree
fi

if test_case 'a hint says that it may lead to the originals'; then
    mkdir backup
    crcsum --sfv digits >backup/list.sfv
    fails crcsum -c backup/list.sfv
    printed 'digits: FAILED open or read'
    said originals
fi

if test_case 'a check of no list at all fails'; then
    fails crcsum -c --files0-from=empty
    said 'no file was verified'
fi

for pair in 'digits DIGITS' 'DIGITS digits' 'DIGITS ./digits'; do
    if test_case "one file does not answer for two entries: $pair"; then
        needs_case
        read -ra names <<<"$pair"
        cp digits DIGITS
        crcsum --sfv "${names[@]}" >list
        rm DIGITS
        fails crcsum -c --status < <(cat list)
        said 'DIGITS: No such file|digits: this file was taken for an earlier'
        fails crcsum -c --quiet list
        printed 'DIGITS: FAILED open or read'
        said 'DIGITS: No such file'
    fi
done

if test_case 'one file answers for one other spelling, however often, but not for two'; then
    needs_case
    printf '%s CBF43926\n' DIGITS Digits DIGITS | fails crcsum -c
    printed 'digits: OK' 'Digits: FAILED open or read' 'digits: OK'
    said 'Digits: No such'
fi

if test_case 'hard links are two files'; then
    needs_case
    ln digits link
    printf '%s CBF43926\n' DIGITS LINK | crcsum -c --quiet
    said '2 listed files'
fi

# Runs a command once the writer of standard input has begun, while the full pipe holds it up.
midway() {
    head -c 1 >/dev/null
    "$@"
    cat >/dev/null
}

if test_case 'a list that shrinks while it is read fails'; then
    crcsum -r ../album >list
    fails crcsum -c list | midway cp empty list
    said 'list: the file shrank'
fi

if test_case 'a list of names that shrinks while it is read fails'; then
    find ../album -type f -print0 >list
    fails crcsum --files0-from=list | midway cp empty list
    said 'list: the file shrank'
fi

make_old_big_file() {
    count_to 900000 >big
    touch -t 202001010000 big
}

if test_case 'a file that is patched while it is read fails'; then
    make_old_big_file
    fails crcsum --tee big | midway sh -c 'printf x 1<>big'
    said 'big: the file changed while it was read'
fi

if test_case 'a file that is rewritten while it is read fails'; then
    make_old_big_file
    tr 1 2 <big >other
    fails crcsum --tee big | midway sh -c 'cat other >big'
    said 'changed while it was read'
fi

if test_case 'a file may grow while it is read'; then
    make_old_big_file
    crcsum --tee big | midway sh -c 'echo more >>big'
    said '^crcsum: big: the file grew [^:]* [0-9a-f]{8}  big $'
fi

if test_case 'a file may get another mode and name while it is read'; then
    make_old_big_file
    crcsum --tee big | midway sh -ec '
        chmod 600 big
        mv big renamed'
    said '^[0-9a-f]{8}  big $'
fi

# The second name could be a value that has lost its zeros.
for name in letters bad; do
    if test_case "an entry in another layout fails the list: $name"; then
        printf abc >"$name"
        crcsum digits >list
        crcsum --sfv "$name" >>list
        rm "$name"
        fails crcsum -c list
        printed 'digits: OK'
        said 'list: line 2 is not an entry'
    fi
done

if test_case 'a comment with another line end hides no entry'; then
    printf 'cbf43926  digits\n# 2\r00000001  letters\r' | fails crcsum -c --status
    printf 'cbf43926  digits\r# 2\n00000001  letters\n' | fails crcsum -c --status
fi

if test_case 'values that have lost their leading zeros are read'; then
    printf 85 >two-zeros
    printf 33 >one-zero
    printf '%s\n' 'f56a27  two-zeros' 'a6216d9 one-zero' 'CRC32 (two-zeros) = f56a27' |
        crcsum -c --strict
    printed 'two-zeros: OK' 'one-zero: OK' 'two-zeros: OK'
fi

if test_case 'so are they in a list of 16 bits'; then
    printf '%s\n' '31c3  digits' '0  empty' | crcsum -c --strict --quiet
fi

if test_case 'a first value of 13 digits has lost zeros, and one of 12 is mistyped'; then
    echo '0000000000000  empty' | crcsum -c --quiet
    echo '000000000000  empty' | fails crcsum -c
    said 'no properly formatted'
fi

for line in 'a6216d9  gone' 'f56a27  gone' 'CRC32 (gone) = 0'; do
    if test_case "a value without its zeros fails if the file is gone: $line"; then
        printf '%s\n' 'cbf43926  digits' "$line" | fails crcsum -c --status
        ignore_messages
    fi
done

if test_case 'a cksum list that is cut before a name fails'; then
    printf '930766865 9 digits\n4294967295 0' >list
    fails crcsum -c list
    printed 'digits: OK'
    said 'line 2 is not an entry'
fi

if test_case 'pieces that may be cut within a size are not combined'; then
    printf 'cbf43926:9  digits\n352441c2:3' | fails crcsum --combine
    said 'cut short'
fi

if test_case 'the verdicts before a fatal line are all printed'; then
    provided 'needs the sse42 kernel' crcsum -a crc32c -k sse42
    for _ in {1..200}; do
        echo 'CRC32C (digits) = e3069283'
    done >list
    crcsum --tag letters >>list
    fails crcsum -j 4 -k sse42 -c list >verdicts
    said 'cannot be used'
    grep -c OK verdicts
    printed 200
fi

if test_case 'a walk leaves out the file that its messages go to'; then
    mkdir tree
    cp digits tree
    crcsum -r tree 2>tree/log
    printed 'cbf43926  tree/digits'
fi

if test_case 'a failure in an SFV list names the path and the list'; then
    mkdir backup
    cp letters backup/photo
    echo 'photo CBF43926' >backup/list.sfv
    fails crcsum -c backup/list.sfv
    printed 'photo: FAILED'
    said 'backup/photo: .* backup/list.sfv'
fi

if test_case 'both names of a move start from the same directory'; then
    mkdir backup
    cp digits backup/new
    echo 'old CBF43926' >backup/list.sfv
    fails crcsum -c --audit=backup backup/list.sfv
    printed 'backup/old: MOVED to backup/new'
    said '1 moved'
fi

if test_case 'a wrong size is reported with both sizes'; then
    echo 'cbf43926:9  letters' | fails crcsum -c
    printed 'letters: FAILED'
    said 'letters: it has 3 bytes, but .* says 9'
fi

if test_case 'tagged pieces are combined by the algorithm of their tag'; then
    crcsum -a crc32c --tag --with-size digits empty | crcsum --combine --quiet --expect=e3069283
    crcsum -a crc32-bzip2 --tag --with-size digits | crcsum --combine --expect=fc891918
    printed '-: OK'
    said 'is crc32-bzip2'
fi

if test_case 'a lone value verifies the file that its list is named after'; then
    mkdir tree
    cp digits tree/photo
    echo ' CBF43926' >tree/photo.crc32
    echo e3069283 >digits.CRC32C
    crcsum -c --quiet tree/photo.crc32 digits.CRC32C
    cp letters tree/photo
    fails crcsum -c tree/photo.crc32
    printed 'photo: FAILED'
    said 'tree/photo: does not match'
fi

if test_case 'a title that looks like hex is no lone value'; then
    echo 20240101 >list.crc
    crcsum --tag digits >>list.crc
    crcsum -c list.crc
    printed 'digits: OK'
    said '1 line is improperly'
fi

if test_case 'a lone value after entries is malformed'; then
    for entry in '352441c2  letters' 'CRC32 (letters) = 352441c2'; do
        printf '%s\n' "$entry" cbf43926 >digits.crc
        fails crcsum -c --strict digits.crc
        printed 'letters: OK'
        said '1 line is improperly'
    done
fi

if test_case "7-Zip's CRC64 tag and its entries for directories are checked"; then
    mkdir tree
    printf '%s\n' '00000000  tree/' 'CRC64 (digits) = 995DC9BBDF1939FA' '00000000  gone/' |
        fails crcsum -c
    printed 'tree/: OK' 'digits: OK' 'gone/: FAILED open or read'
    said 'gone/: No such'
fi

for line in 'deadbeef  tree/' '00000000  tree'; do
    if test_case "a directory passes only with the value 0 and a final slash: $line"; then
        mkdir tree
        echo "$line" | fails crcsum -c
        printed "${line#*  }: FAILED open or read"
        said 'Is a directory'
    fi
done

if test_case 'an unknown layout is quoted, with the layouts that are known'; then
    printf '%s\n' filename=digits size=9 | fails crcsum -c
    said "'filename=digits'.*'name CRC'"
fi

if test_case 'a missing name in another code page gets a hint at iconv'; then
    printf 'digits CBF43926\n\364 CBF43926\n' >list
    crcsum -c --ignore-missing list
    printed 'digits: OK'
    said 'not UTF-8.*iconv -f'
fi

# The slots are Valkey's.
if test_case 'a byte order mark is no part of a key, on any line'; then
    printf '\357\273\277foo\r\n' >keys
    cat keys keys keys | crcsum --keyslot
    printed '12182  foo' '12182  foo' '12182  foo'
fi

if test_case 'keys in UTF-16 are read, even a byte at a time'; then
    needs_utf16
    printf '\377\376f\0o\0o\0\r\0\n\0b\0a\0r\0' | dd bs=1 2>/dev/null | crcsum --keyslot
    printed '12182  foo' '5061  bar'
fi

if test_case 'with -z a byte order mark is data'; then
    printf '\377\376' | crcsum --lines -z --no-names
    printed_exactly '88f83096\0'
fi

if test_case '--hex and --string are whole keys, with a newline or empty'; then
    crcsum --keyslot --hex=610a62 --string=
    printed '\3956  a\nb' '0  '
fi

no_break_space=$'\302\240'
for value in 3421780262 -873187034 0xCBF43926U 3421780262L 'CB F4 39 26' cb:f4:39:26 '"cbf43926"' \
    crc32c=4waSgw== "cbf43926$no_break_space" 11051210869376104954 930766865 3808858755 \
    -486108541 12739; do
    if test_case "a pasted value passes its file and fails another: $value"; then
        crcsum --quiet --expect="$value" digits
        fails crcsum --status --expect="$value" letters
    fi
done

if test_case 'a pasted value may be short of a zero'; then
    printf 33 >one-zero
    crcsum --expect=a6216d9 one-zero
    printed 'one-zero: OK'
fi

if test_case 'eight decimal digits are read as hex, with a hint if they fit as decimal'; then
    printf 85 >two-zeros
    fails crcsum --expect=16083495 two-zeros
    printed 'two-zeros: FAILED'
    said 'in decimal they are what crc32 gives, so write them as 00[0-9]{8} '
fi

if test_case 'a pasted value that names another algorithm than -a is refused'; then
    fails crcsum -a crc32 --expect=crc32c=4waSgw== digits
    said 'is a value of crc32c'
fi

if test_case '--hex takes bytes as people write them'; then
    crcsum -a modbus --no-names --hex='{0x01, 0x03}' --hex='\x01\x03' --hex=01-03
    printed 2140 2140 2140
fi

if test_case "--hex warns of each dump's offset column"; then
    crcsum --hex='0000: 01 03' --hex='00000010  01 03' >values
    said '(offset column.*){2}'
fi

if test_case 'a name that means different CRCs is refused, with a candidate'; then
    fails crcsum -a crc16-ibm digits
    said 'different.*crc16-arc'
    fails crcsum -a crc64ecma digits
    said 'different.*crc64-xz'
fi

if test_case 'the name of a hash is refused as no CRC'; then
    fails crcsum -a md5 digits
    said 'md5. is not a CRC'
    fails crcsum -a SHA-256 digits
    said '256. is not a CRC'
fi

if test_case "cksum's name for its CRC is refused, with a hint at --cksum"; then
    fails crcsum -a crc digits
    said --cksum
fi

if test_case 'another form of a known polynomial gets a warning that gives the normal form'; then
    crcsum -a 'width=16 poly=0xa001' digits >value
    said 'reversed.*0x8005'
    crcsum -a 'width=16 poly=0xc002' digits >value
    said 'Koopman.*0x8005'
    crcsum -a 'width=16 poly=1021' digits >value
    said 'decimal.*0x1021'
fi

if test_case 'a polynomial with its top bit is refused, and shown without it'; then
    fails crcsum -a 'poly=0x11021 width=16' digits
    said 'poly=0x1021 '
    fails crcsum -a 'width=64 poly=0x142F0E1EBA9EA3693' digits
    said 'poly=0x42f0e1eba9ea3693'
fi

if test_case 'a large file that fails a value in base64 gets a hint at --part-size'; then
    count_to 2000000 >big
    fails crcsum --expect=w917uw== big
    printed 'big: FAILED'
    said 'give --part-size'
fi

if test_case "a part size in MB gets a warning that S3's tools mean M"; then
    crcsum --part-size=8MB digits >value
    said '8MB is 8M'
fi

if test_case 'a composite of crc64-nvme gets a warning that S3 has none'; then
    crcsum -a crc64-nvme --part-size=8M digits >value
    said 'no composite of crc64-nvme'
fi

if test_case 'a file at each of 3,000 levels is listed and checked'; then
    needs perl
    # Longer names would make it slow.
    perl -e 'for (1..3000) {
        mkdir "x";
        chdir "x";
        open my $file, ">", "y";
    }'
    crcsum -r x >list
    crcsum -c list | grep -c '/y: OK'
    printed 3000
    remove_deep_tree x
fi

if test_case 'a hole of 16 GiB is cut into small parts'; then
    resize sparse $((16 * GiB))
    crcsum --part-size=512K sparse | grep -c -e -32768
    printed 1
fi

# A vector kernel that is built without optimisation takes that much by itself.
crcsum_on_small_stack() {
    sh -c 'ulimit -s 64 && env -i "$@"' sh "$builddir/crcsum" -k portable "$@"
}

if test_case 'a check runs on a stack of 64 KiB'; then
    provided 'the program needs more' crcsum_on_small_stack
    count_to 2000000 >big
    crcsum digits big digits digits digits digits >list
    crcsum_on_small_stack -c --quiet list
fi

for error in EIO EINTR; do
    if test_case "output fails the run if it cannot be closed: $error"; then
        needs_faults
        fails with_faults FAULT=close:$error crcsum digits >output
        said 'write error'
    fi
done
