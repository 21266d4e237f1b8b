#!/usr/bin/env bash
# crcsum beside the real sha256sum, in what coreutils 9.1 and 9.11 have in common.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

is_gnu_sha256sum() {
    [[ $(sha256sum --version) == *GNU* ]]
}

# Prints a sed script that turns the placeholders of a list into that tool's words.
placeholders() {
    local name
    if [[ $1 == crcsum ]]; then
        printf 's/%s/%s/g\n' '<TAG>' CRC32 '<digits>' cbf43926 '<letters>' 352441c2 \
            '<empty>' 00000000
    else
        echo 's/<TAG>/SHA256/g'
        for name in digits letters empty; do
            sha256sum "$name" | sed 's|\(.*\)  \(.*\)|s/<\2>/\1/g|'
        done
    fi
}

# Prints the status, the output with placeholders, whether there are messages, and their counts.
# Usage: outcome TOOL COMMAND
outcome() {
    local status=0
    placeholders "$1" >fill.sed
    sed 's|s/\(.*\)/\(.*\)/g|s/\2/\1/g|' fill.sed >unfill.sed
    sed -f fill.sed template >list
    tool=$1 "$BASH" -o pipefail -c "sum() { \"\$tool\" \"\$@\"; }; $2" >output 2>messages ||
        status=$?
    echo "status $status"
    tr '\0' @ <output | sed -f unfill.sed
    if [[ -s messages ]]; then
        echo 'with messages'
    fi
    sed -n 's/.*WARNING: \([0-9]\)/\1/p' messages
}

# The command has this status and one outcome, whichever tool `sum` is. The lines go into `list`.
# Usage: both_exit STATUS COMMAND [LINE]...
both_exit() {
    provided "needs GNU's sha256sum" is_gnu_sha256sum
    printf '%s\n' "${@:3}" >template
    outcome sha256sum "$2" >theirs
    outcome crcsum "$2" >ours
    diff theirs ours
    sed -n 1p ours
    printed "status $1"
}

needs_full_disk() {
    provided 'needs /dev/full' test -c /dev/full
}

# The first three need escapes.
odd_names=(
    'back\nslash' $'new\nline' $'cr\rname' $'tab\tname' 'two words' ' lead' 'trail ' '*star'
    '#hash' 'semi;colon' 'p(a) = (b)' $'caf\303\251' $'bad\377byte'
)

make_odd_names() {
    needs_any_bytes_in_names
    mkdir odd
    tee "${odd_names[@]/#/odd/}" <digits >/dev/null
}

good='<digits>  digits'
wrong='<letters>  digits'
gone='<digits>  gone'
junk='this is no checksum line'

# Printing.

if test_case 'a path is printed as it is given'; then
    mkdir folder
    cp digits ./-
    both_exit 0 'sum ./folder/..//digits ./-'
fi

if test_case 'a link and a device are read'; then
    ln -s digits link
    both_exit 0 'sum link /dev/null'
fi

if test_case 'an empty operand fails, and the others go on'; then
    both_exit 1 "sum '' digits"
fi

if test_case 'an option may follow the operands'; then
    both_exit 0 'sum digits - -b <letters'
fi

for options in -t -b --tag '--tag -b' -z '-z --tag'; do
    if test_case "odd names are printed as sha256sum prints them: $options"; then
        make_odd_names
        both_exit 0 "cd odd && sum $options -- *"
    fi
done

for option in -t -b --tag; do
    if test_case "odd names are read back: $option"; then
        make_odd_names
        both_exit 0 "cd odd && sum $option -- * | sum -c --strict --quiet"
    fi
done

if test_case 'a closed stream that is not needed fails nothing'; then
    both_exit 0 'sum digits <&-'
    both_exit 0 'sum digits 2>&-'
    both_exit 0 'sum -c --status list >&-' "$good"
fi

if test_case 'help and verdicts that cannot be written fail the run'; then
    needs_full_disk
    both_exit 1 'sum --help >/dev/full'
    both_exit 1 'sum -c list >/dev/full' "$good"
fi

if test_case 'a mere warning that cannot be written fails the run'; then
    needs_full_disk
    both_exit 0 'sum -c list' "$junk" "$good"
    both_exit 1 'sum -c list 2>/dev/full' "$junk" "$good"
fi

for option in -b -t; do
    if test_case "$option is refused with -c"; then
        both_exit 1 "sum -c $option list" "$good"
    fi
done

for option in --ignore-missing --status --strict -w; do
    if test_case "$option is refused without -c"; then
        both_exit 1 "sum $option digits"
    fi
done

# Lists.

if test_case 'a tagged line may start with a blank, and end in CRLF'; then
    both_exit 0 'sum -c --strict list' ' <TAG> (digits) = <digits>' $'<TAG> (empty) = <empty>\r'
fi

if test_case 'only the mark of a line makes its backslashes escapes'; then
    cp digits 'back\nslash'
    both_exit 0 'sum -c --quiet list' '\<digits>  digits' '<digits>  back\nslash'
fi

if test_case 'an entry that is commented out is not checked'; then
    both_exit 0 'sum -c --strict list' "#$wrong" "$good"
fi

if test_case 'a list of nothing but comments fails'; then
    both_exit 1 'sum -c list' '# nothing'
fi

if test_case 'a file that is gone does not pass for an empty one'; then
    both_exit 1 'sum -c list' '<empty>  gone'
fi

if test_case 'a wrong value fails on a tagged line'; then
    both_exit 1 'sum -c list' '<TAG> (digits) = <letters>'
fi

if test_case 'one bad list fails the run, before a good one or after it'; then
    mkdir folder
    both_exit 1 'sum -c folder list' "$good"
    both_exit 1 'sum -c list empty' "$good"
    both_exit 1 'sum letters | sum -c list -' "$wrong"
fi

# Reports.

if test_case 'each list has its own counts, in the singular or the plural'; then
    both_exit 1 'sum -c list list' "$good" "$wrong" "$gone" "$junk"
    both_exit 1 'sum -c list list' "$good" "$wrong" "$gone" "$junk" "$wrong" "$gone" "$junk"
fi

if test_case '--quiet keeps every count'; then
    both_exit 1 'sum -c --quiet list' "$good" "$wrong" "$gone" "$junk"
fi

if test_case '--status still tells of a file that is gone, and of a list without an entry'; then
    both_exit 1 'sum -c --status list' "$good" "$gone"
    both_exit 1 'sum -c --status list' "$junk"
fi

if test_case '--warn counts comments and blank lines in its numbers'; then
    both_exit 0 "sum -c --warn list 2>&1 | grep -c 'list: 3: '" '#' '' "$junk" "$good"
fi

for options in '--status --quiet' '--quiet --status' '--status -w' '-w --status' \
    '--quiet -w' '-w --quiet'; do
    if test_case "the last of these wins: $options"; then
        both_exit 1 "sum -c $options list" "$good" "$wrong" "$junk"
    fi
done

if test_case '--ignore-missing passes over a dangling link, even with --strict'; then
    ln -s gone link
    both_exit 0 'sum -c --ignore-missing --strict list' "$good" '<digits>  link'
fi

for name in folder digits/inner; do
    if test_case "--ignore-missing does not pass over what cannot be read: $name"; then
        mkdir folder
        both_exit 1 'sum -c --ignore-missing list' "$good" "<digits>  $name"
    fi
done

if test_case '--ignore-missing does not pass over a list that is gone'; then
    both_exit 1 'sum -c --ignore-missing gone list' "$good"
fi

if test_case '--ignore-missing fails if no file passes, even with --status'; then
    both_exit 1 'sum -c --ignore-missing list' "$gone" "$wrong"
    both_exit 1 'sum -c --ignore-missing --status list' "$gone"
fi
