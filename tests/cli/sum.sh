#!/usr/bin/env bash
# Printing checksums as sha256sum does, and failing when it must.
# shellcheck disable=SC2002 # cat makes the input a pipe
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Makes the file "waiting" once the command waits. Usage: non_blocking STDIN|STDOUT COMMAND...
non_blocking() {
    perl -MFcntl -e "fcntl $1, F_SETFL, O_NONBLOCK; exec @ARGV" \
        env LD_PRELOAD="$faults" FAULT=wait:none STRUCK=waiting "${@:2}"
}

if test_case 'files are summed in their order'; then
    crcsum letters digits empty letters
    printed '352441c2  letters' 'cbf43926  digits' '00000000  empty' '352441c2  letters'
fi

if test_case 'standard input is read if no file is named'; then
    crcsum <digits
    printed 'cbf43926  -'
fi

if test_case 'a dash is standard input, which a second dash finds empty'; then
    cat letters | crcsum digits - -
    printed 'cbf43926  digits' '352441c2  -' '00000000  -'
fi

if test_case 'standard input is read from its offset, and left at its end'; then
    printf 'x\n123456789' >input
    {
        read -r _
        crcsum
        cat
    } <input
    printed 'cbf43926  -'
fi

if test_case 'the last of -b and -t wins'; then
    crcsum -tb digits
    crcsum -bt digits
    printed 'cbf43926 *digits' 'cbf43926  digits'
fi

if test_case '--tag names the algorithm'; then
    crcsum --tag digits
    crcsum -t --tag -a xmodem digits
    printed 'CRC32 (digits) = cbf43926' 'CRC16-XMODEM (digits) = 31c3'
fi

if test_case 'a name with a line end or a backslash is escaped'; then
    name=$'a\nb\\\r'
    cp digits "$name"
    crcsum "$name"
    crcsum --tag "$name"
    printed '\cbf43926  a\nb\\\r' '\CRC32 (a\nb\\\r) = cbf43926'
fi

if test_case '-z does not escape'; then
    cp digits 'a\b'
    crcsum -z 'a\b' letters | tr '\0' @
    printed_exactly 'cbf43926  a\\b@352441c2  letters@'
fi

if test_case "the value is the one in gzip's trailer"; then
    needs gzip od
    count_to 400000 >big
    gzip <big | tail -c 8 | od -An -tx1 >trailer
    read -ra bytes <trailer
    crcsum <big
    printed "${bytes[3]}${bytes[2]}${bytes[1]}${bytes[0]}  -"
fi

if test_case 'a file may be larger than 4 GiB'; then
    resize big $((5 * GiB))
    crcsum big
    printed '193838c3  big'
fi

if test_case 'a file that is gone fails the run, and the others go on'; then
    fails crcsum digits gone letters
    printed 'cbf43926  digits' '352441c2  letters'
    said '^crcsum: gone: No such file'
fi

if test_case 'a directory fails the run, and the others go on'; then
    fails crcsum . digits
    printed 'cbf43926  digits'
    said 'Is a directory'
fi

if test_case 'names in messages are quoted'; then
    fails crcsum 'a b' $'x\033y'
    said "'a b': .* 'x'[\$]'.033''y': "
fi

if test_case 'a closed standard input fails'; then
    fails crcsum digits - <&-
    printed 'cbf43926  digits'
    said 'Bad file descriptor'
fi

if test_case 'a closed standard input fails by name too'; then
    fails crcsum /dev/stdin <&-
    said /dev/stdin
fi

if test_case 'a closed standard output fails'; then
    fails crcsum digits >&-
    said 'write error'
fi

if test_case 'a full disk fails the run'; then
    provided 'needs /dev/full' test -c /dev/full
    fails crcsum digits >/dev/full
    said 'write error: No space'
fi

if test_case 'a read error fails the run, and the others go on'; then
    provided 'needs /proc' test -e /proc/self/mem
    fails crcsum /proc/self/mem digits
    printed 'cbf43926  digits'
    said 'I(nput)?/(O|output) error'
fi

if test_case 'a non-blocking standard input is waited for'; then
    needs perl
    needs_faults
    {
        printf 1234
        await test -e waiting
        printf 56789
    } | non_blocking STDIN crcsum
    printed 'cbf43926  -'
fi

if test_case 'a non-blocking standard output is waited for'; then
    needs perl
    needs_faults
    names=()
    for _ in {1..9000}; do
        names+=(digits)
    done
    non_blocking STDOUT crcsum "${names[@]}" | {
        await test -e waiting
        grep -c '^cbf43926  digits$'
    }
    printed 9000
fi

if test_case 'an unknown option is refused'; then
    fails crcsum --colour digits
    said "unrecognized option '--colour' Try"
fi

if test_case 'an unknown letter is refused'; then
    fails crcsum -Y
    said "invalid option -- 'Y'"
fi

if test_case 'an ambiguous option is refused, with what it may mean'; then
    fails crcsum --list
    said 'ambiguous.*--list-algorithms or --list-kernels'
fi

if test_case 'an option without its argument is refused'; then
    fails crcsum -a
    said 'requires an argument'
fi

if test_case 'an option with a needless argument is refused'; then
    fails crcsum --tag=x
    said "doesn't allow an argument"
fi

if test_case '--text is refused after --tag'; then
    fails crcsum --tag --text digits
    said '--text.*--tag'
fi

if test_case '--quiet is refused without --check'; then
    fails crcsum --quiet digits
    said 'meaningful only when verifying checksums'
fi

if test_case '--version gives the name and a number'; then
    crcsum --version | grep -c '^crcsum [0-9]'
    printed 1
fi
