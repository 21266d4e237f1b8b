#!/usr/bin/env bash
# --check on the layouts, texts and algorithms of other tools, and --sfv and --cksum.
# shellcheck disable=SC2002 # cat is there to make a pipe.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Usage: repeat COUNT LINE
repeat() {
    count_to "$1" | sed "s/.*/$2/"
}

# Usage: said_algorithm LIST [ALGORITHM]    Without an algorithm there must be no message.
said_algorithm() {
    if (($# == 2)); then
        said "$1: the algorithm is $2"
    else
        said_nothing
    fi
}

# Usage: list_is_read [ALGORITHM]
# The list passes as a file, and on a pipe a byte at a time, and fails once digits has changed.
list_is_read() {
    crcsum -c --strict list
    printed 'digits: OK' 'letters: OK'
    said_algorithm list "$@"
    dd bs=1 <list 2>/dev/null | crcsum -c --strict
    printed 'digits: OK' 'letters: OK'
    said_algorithm "'standard input'" "$@"
    printf 123456780 >digits
    fails crcsum -c list
    printed 'digits: FAILED' 'letters: OK'
    said '1 computed checksum'
}

# Layouts, algorithms and texts.

if test_case 'one space or a tab may follow the CRC'; then
    printf 'cbf43926 digits\n352441c2\tletters\n' >list
    list_is_read
fi

if test_case 'base64 may be of either alphabet'; then
    printf '%s\n' 'y_Q5Jg==  digits' 'NSRBwg== *letters' >list
    list_is_read
fi

if test_case 'a tag may have any spelling'; then
    printf '%s\n' 'crc-32/iscsi (digits) = 4waSgw== ' 'XModem(letters)=9DD6' >list
    list_is_read
fi

if test_case 'an SFV is read'; then
    printf '%s\r\n' '; made elsewhere' 'digits CBF43926' 'letters 352441c2' >list
    list_is_read
fi

if test_case 'an SFV may have columns, quotes and 0x'; then
    printf '"digits"     0xCBF43926  \n letters\t352441C2\n' >list
    list_is_read
fi

if test_case 'an SFV may have tagged lines'; then
    printf '%s\n' 'CRC32C (digits) = e3069283' 'letters 352441C2' >list
    list_is_read
fi

if test_case 'a list of POSIX cksum is read'; then
    printf '%s\n' '930766865 9 digits' '1219131554 3 letters' >list
    list_is_read crc32-cksum
fi

if test_case 'a list of cksum -a crc32b is read'; then
    printf '%s\n' '3421780262 9 digits' '891568578 3 letters' >list
    list_is_read
fi

if test_case 'crc32c is recognised'; then
    printf '%s\n' 'e3069283  digits' '364b3fb7  letters' >list
    list_is_read crc32c
fi

if test_case 'crc16-xmodem is recognised'; then
    printf '%s\n' '31c3  digits' '9dd6  letters' >list
    list_is_read crc16-xmodem
fi

if test_case 'crc64-nvme is recognised beside crc32'; then
    printf '%s\n' 'ae8b14860a799888  digits' '352441c2  letters' >list
    list_is_read crc64-nvme
fi

if test_case 'crc64-xz is recognised'; then
    printf '%s\n' '995DC9BBDF1939FA  digits' '2CD8094A1A277627  letters' >list
    list_is_read crc64-xz
fi

if test_case 'any line may start with a UTF-8 mark, as when cat joins lists'; then
    printf '\357\273\277%s\n' 'cbf43926  digits' '352441c2  letters' >list
    list_is_read
fi

if test_case 'lines may end in CR'; then
    printf '%s\r' '' '# x' 'cbf43926  digits' '352441c2  letters' >list
    list_is_read
fi

if test_case 'lines may end in NUL'; then
    printf '%s\0' 'cbf43926  digits' '352441c2  letters' >list
    list_is_read
fi

if test_case 'blank lines and a final Ctrl-Z are passed over'; then
    printf '\n \t\ndigits CBF43926\n\r\nletters 352441C2\032' >list
    list_is_read
fi

if test_case 'a comment that ends in a date is no SFV entry'; then
    printf '%s\n' '# build 20240101' 'CRC32 (digits) = cbf43926' >list
    printf '%s\n' '# 20240102' '352441c2  letters' >>list
    list_is_read
fi

if test_case 'there may be more dated comments than are held back'; then
    printf '# on %s\n' {20240101..20240199} >list
    printf '%s\n' 'cbf43926  digits' '352441c2  letters' >>list
    list_is_read
fi

for encoding in UTF-16LE UTF-16BE; do
    if test_case "a list may be in $encoding"; then
        needs iconv
        needs_utf16
        printf '\357\273\277; \360\237\222\276\r\ndigits CBF43926\r\nletters 352441C2\r\n' |
            iconv -f UTF-8 -t "$encoding" >list
        list_is_read
    fi
done

if test_case 'an SFV may drop leading zeros'; then
    printf 33 >threes
    printf '%s\n' 'threes A6216D9' 'empty 0' | crcsum -c
    printed 'threes: OK' 'empty: OK'
fi

if test_case '-z says that lines end in NUL, though a line feed comes first'; then
    cp digits $'a\nb'
    crcsum -z $'a\nb' | crcsum -cz
    printed '\a\nb: OK'
fi

if test_case 'a decimal line without a name is for standard input'; then
    echo '930766865 9' >list
    crcsum -c --quiet list <digits
fi

if test_case 'the size in a decimal line is checked'; then
    echo '3421780262 8 digits' | fails crcsum -c
    printed 'digits: FAILED'
    said 'did NOT match'
fi

if test_case 'a decimal value may fill its width, and a larger one is malformed'; then
    printf '%s\n' '4294967295 0 empty' '4294967296 0 empty' | fails crcsum -c --quiet
    said 'line 2 is not an entry'
    # This CRC starts at 0xffff, and has no final XOR.
    printf '%s\n' '65535 0 empty' '65536 0 empty' | fails crcsum -c --quiet -a crc16-modbus
    said 'line 2 is not an entry'
fi

# Lines that fit more than one layout.

if test_case 'a name of hex digits is not taken for a CRC without its zeros'; then
    cp digits cafe
    cp letters beef
    for text in 'cbf43926 cafe\n352441c2\tbeef\n' 'cbf43926  cafe\n352441c2  beef\n' \
        'cafe CBF43926\r\nbeef 352441c2\r\n' '930766865 9 cafe\n1219131554 3 beef\n'; do
        printf '%b' "$text" | crcsum -c --strict
        printed 'cafe: OK' 'beef: OK'
    done
    said "^crcsum: 'standard input': the algorithm is crc32-cksum \$"
fi

if test_case 'a name in an SFV may start like a digest'; then
    cp digits '20240101 a'
    echo '20240101 a CBF43926' | crcsum -c
    printed '20240101 a: OK'
fi

if test_case 'a name may end like a CRC, even in a list that is named as an SFV'; then
    cp digits 'a 12345678'
    echo 'cbf43926  a 12345678' >list.sfv
    crcsum -c list.sfv
    printed 'a 12345678: OK'
fi

if test_case 'without files the extension decides, and then the layout of sha256sum'; then
    echo '20240101 a CBF43926' | tee list >list.SFV
    fails crcsum -c list.SFV list
    printed '20240101 a: FAILED open or read' 'a CBF43926: FAILED open or read'
    said 'No such file'
fi

if test_case 'a title does not decide the layout'; then
    printf '%s\n' 'Release 20240101' 'cbf43926  digits' | crcsum -cw
    printed 'digits: OK'
    said ': 1: improperly'
fi

if test_case 'the layout is decided once, even if a later name is of hex digits'; then
    cp letters fad
    for name in letters fad; do
        printf '%s\n' 'cbf43926  digits' "$name 352441C2" | fails crcsum -c --strict
        printed 'digits: OK'
        said '1 line is improperly'
    done
fi

if test_case 'a line that starts with # names a file in an SFV'; then
    cp digits '#1'
    printf '%s\n' '#0 CBF43926' '#1 CBF43926' | fails crcsum -c
    printed '#0: FAILED open or read' '#1: OK'
    said 'No such file'
fi

if test_case 'lines with # alone make an SFV only by the extension'; then
    echo '#0 CBF43926' | tee list >list.sfv
    fails crcsum -c list list.sfv
    printed '#0: FAILED open or read'
    said 'list: no properly'
fi

if test_case 'no # line of an SFV is lost: a file is read again, and a pipe fails'; then
    printf '#%s CBF43926\n' {1..40} >list
    echo 'digits CBF43926' >>list
    crcsum -c --ignore-missing list
    printed 'digits: OK'
    said_nothing
    cat list | fails crcsum -c --ignore-missing
    printed 'digits: OK'
    said 'so the list fails'
fi

if test_case 'a list on a pipe is streamed'; then
    # The list stays open until its first verdict has come.
    mkfifo gate
    {
        echo 'digits CBF43926'
        cat gate
    } | crcsum -c | {
        head -n 1
        : >gate
    }
    printed 'digits: OK'
fi

# How the algorithm is settled.

if test_case 'an empty file settles nothing'; then
    printf '%s\n' '00000000  empty' 'e3069283  digits' '352441c2  letters' | fails crcsum -c
    printed 'empty: OK' 'digits: OK' 'letters: FAILED'
    said 'algorithm is crc32c'
fi

if test_case 'the first match settles the algorithm, on any number of threads'; then
    {
        repeat 500 '00000000  empty'
        echo 'cbf43926  digits'
        repeat 500 'e3069283  digits'
    } >list
    for jobs in 1 8; do
        fails crcsum -c -j "$jobs" list | grep -c FAILED
        printed 500
        said '500 computed'
    done
fi

if test_case 'each list settles for itself, quietly if asked'; then
    echo 'e3069283  digits' >first
    echo 'cbf43926  digits' >second
    crcsum -c --quiet first second
fi

# Damaged lists.

if test_case 'a malformed line fails an SFV, even if it could be a lone hex value'; then
    printf 'letters 352441C2\nc' | fails crcsum -c
    printed 'letters: OK'
    said 'line 2 is not an entry'
fi

if test_case 'a cut name is not a missing file'; then
    printf 'letters 352441C2\nDisc 2' | fails crcsum -c --ignore-missing
    printed 'letters: OK'
    said 'so the list fails'
fi

if test_case 'a malformed line fails a decimal list'; then
    printf '930766865 9 digits\n12191' | fails crcsum -c --status
fi

if test_case 'a stray NUL makes a comment or an entry malformed'; then
    printf 'cbf43926  digits\n# \000\n352441c2  letters\000\n' | fails crcsum -c --strict
    printed 'digits: OK'
    said '2 lines are improperly'
fi

if test_case 'an empty line is malformed where lines end in NUL'; then
    printf 'cbf43926  digits\000\000' | fails crcsum -c --strict
    printed 'digits: OK'
    said '1 line is'
fi

if test_case 'a line feed makes a line malformed where lines end in CR'; then
    # As an entry, the second line would pass.
    cp digits $'two\nlines'
    printf '%s\r' '352441c2  letters' $'cbf43926  two\nlines' >list
    fails crcsum -cw list
    printed 'letters: OK'
    said 'list: 2: improperly' 'line 2 is not an entry' '1 line is improperly'
fi

if test_case 'LF lines that hide in a comment of a CR list fail an SFV'; then
    printf 'digits CBF43926\r; x\nletters 00000001\n' | fails crcsum -c
    printed 'digits: OK'
    said 'so the list fails'
fi

if test_case 'Ctrl-Z does not end a list early'; then
    printf 'digits CBF43926\n\032\nletters 00000001\n' | fails crcsum -c
    printed 'digits: OK' 'letters: FAILED'
    said 'did NOT match'
fi

if test_case 'UTF-16 that is cut short fails'; then
    needs_utf16
    printf '\377\376;\000\n\000c' | fails crcsum -c
    said ':2: .*not valid UTF-16'
fi

if test_case 'the digests of other tools are named'; then
    printf '%032d  a 12345678\n' 0 >plain
    printf 'SHA256 (digits) = %064d\n' 0 >tagged
    fails crcsum -c plain tagged
    said 'plain: it has lines with MD5.*tagged: it has lines with SHA-256'
fi

if test_case 'an unknown tag is not a name'; then
    printf '%s\n' 'digits CBF43926' 'ADLER32 (digits) = 091e01de' | fails crcsum -c --ignore-missing
    printed 'digits: OK'
    said 'the tag of an unknown algorithm.*so the list fails'
fi

if test_case 'a line may have 65,536 bytes'; then
    printf '#%065535d\r\ncbf43926  digits\n' 0 | crcsum -c
    printed 'digits: OK'
fi

if test_case 'a longer line ends the list, and fails it'; then
    printf '#%09d\r\ncbf43926  digits\n' 0 >list
    printf '#%065536d\r\ncbf43926  digits\n' 0 >>list
    # crcsum leaves the pipe unread, so its writer may fail.
    fails crcsum -c < <(exec cat list 2>/dev/null)
    printed 'digits: OK'
    said ':3: .*65,536 bytes'
fi

if test_case 'an endless line is not read to its end'; then
    fails crcsum -c < <(exec tr '\0' x </dev/zero 2>/dev/null)
    said 65,536
fi

# Writing.

if test_case '--sfv puts ./ before a name that would be misread'; then
    tee ';x' ' y' <digits >'#z'
    crcsum --sfv letters ';x' ' y' '#z' | tee list
    printed 'letters 352441C2' './;x CBF43926' './ y CBF43926' './#z CBF43926'
    crcsum -c --quiet list
fi

if test_case '--sfv refuses names that it cannot hold, and the others go on'; then
    tee $'a\nb' 'a ' <digits >'a\b'
    fails crcsum --sfv $'a\nb' 'a ' 'a\b' letters
    printed 'letters 352441C2'
    said 'holds a line end.*ends in a blank.*holds a backslash'
fi

if test_case '--sfv refuses a name with a CR, a final tab or the look of a tag'; then
    names=($'a\rb' $'a\t' 'CRC32 (a) =')
    tee "${names[@]}" <digits >/dev/null
    fails crcsum --sfv "${names[@]}"
    said 'holds a line end.*ends in a blank.*looks like a BSD tag'
fi

if test_case '--sfv refuses another algorithm'; then
    fails crcsum --sfv -a crc32c digits
    said '--sfv.*--algorithm'
fi

if test_case '--cksum prints what cksum does'; then
    needs cksum
    count_to 2000000 >big
    crcsum --cksum digits empty big - <letters >ours
    crcsum --cksum <digits >>ours
    {
        cksum digits empty big
        echo '1219131554 3 -'
        cksum <digits
    } >theirs
    cmp theirs ours
fi

if test_case '--cksum takes another algorithm'; then
    crcsum --cksum -a crc32 digits
    printed '3421780262 9 digits'
fi
