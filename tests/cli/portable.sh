#!/usr/bin/env bash
# The tests and the examples use no form that BusyBox, macOS or its bash 3.2 lacks, and the
# stand-ins in tools.sh do what those forms do.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# A rule is three lines: what to use instead, an extended regular expression, and a sample.
# In the expression, "@" stands for the start of a word and "~" for any options that come first.
rules() {
    cat <<'RULES'
a loop of read
    @(mapfile|readarray)( |$)
    mapfile -t lines <list
plain arrays and variables
    @(declare|local|typeset) ~-[a-zA-Z]*[Aglnu]
    local -A seen
tr, to change case
    [$][{][A-Za-z_0-9]+(\[[^]]*\])?[,^]
    echo "${name,,}"
printf %q
    [$][{][A-Za-z_0-9]+(\[[^]]*\])?[@][A-Za-z][}]
    echo "${name@Q}"
2>&1 |
    [|]&( |$)
    crcsum |& cat
>>FILE 2>&1
    &>>
    crcsum &>>log
a descriptor's number
    (^| )[{][a-z_]+[}][<>]
    exec {fd}>list
a case that does not fall through
    ;&( |$)
    a) echo a ;;&
a subscript from the start
    [A-Za-z_]\[ *-[0-9]
    echo "${names[-1]}"
a length that is not negative
    [$][{][A-Za-z_0-9]+:[^-=+?}][^}]*: *-[0-9]
    echo "${name:0:-1}"
braces without zeros or a step
    [{](0[0-9]+[.][.][0-9]+|[0-9]+[.][.][0-9]+[.][.][0-9]+)[}]
    echo {01..12}
what bash 3.2 has
    @(coproc |wait -n|BASHPID|EPOCH(REALTIME|SECONDS)|globstar|lastpipe|(\[\[|test) -v )
    wait -n
octal escapes
    [$]'[^']*\\[uU][0-9a-fA-F]
    touch $'\u00e9'
the harness's nounset, which spares an old bash's empty arrays
    @(set ~-[a-z]*u|-o nounset)
    set -eu
set_time, or touch -t
    @touch ~(-[a-z]*d|--date)
    touch -d tomorrow file
edit
    @sed ~(-[a-zA-Z]*i|--in-place)
    sed -E -i s/a/b/ list
POSIX's options of sed
    @sed ~-[nE]*[rsuz]
    sed -z s/a/b/ list
$'...', for control characters in sed
    @sed ~('[^']*|"[^"]*)\\[nrtx]
    sed 's/$/\r/' list
-E and classes, for GNU's escapes in expressions
    @(sed|grep) ~('[^']*|"[^"]*)\\[+?|<>bsSwW]
    grep 'one\|two' list
POSIX's options of grep
    @grep ~-[a-zA-Z]*[bPz]
    grep -zc one list
a count that is not negative
    @head ~-[cn] ?-[0-9]
    head -c -1 list
size_of, or find
    @stat +-
    stat -c %s list
resize
    @(truncate|fallocate) +-
    truncate -s 1M file
with_time_limit
    @timeout +[-0-9"$]
    timeout 20 crcsum
count_to, since the seq of macOS prints 1e+06
    @seq +[-0-9"$]
    seq 2000000
with_lock
    @flock +[-.a-z"$]
    flock list crcsum
unprivileged
    @setpriv( |$)
    setpriv --bounding-set=-chown crcsum
2>/dev/null, and POSIX's operands of dd
    @dd .*(status|iflag|oflag)=
    dd if=a of=b status=none
short options
    @(cat|cp|cut|env|head|ln|losetup|ls|mkdir|mv|rm|sort|tail|tr|uniq|wc|xargs) ~--[a-z]
    env --default-signal=HUP crcsum
a command that macOS has
    @(tac|nproc|shuf|realpath|readlink -f|date -d|xargs -d|find .* -printf)( |$)
    tac list
RULES
}

# Prints the lines that have the form, but for comments, titles and the lines that end with
# "# not portable: REASON". Usage: uses_of EXPRESSION FILE...
uses_of() {
    sed -e 's/^@/(^|[^-_.[:alnum:]])/' -e 's/~/(-[-a-zA-Z]+ +)*/' <<<"$1" >expression
    grep -E -Hn -f expression "${@:2}" >matches || test $? -eq 1
    sed -E -e '/^[^:]*:[0-9]+: *(#|if test_case )/d' -e '/# not portable: ./d' matches
}

if is_first_pass; then
    mkdir "$scratch/scripts"
    cp "$srcdir"/tests/{cli/*,lib/installed,unit/skipped}.sh "$scratch/scripts"
    # Its samples have every form.
    rm -f "$scratch/scripts/portable.sh"
    # Other lines are left empty, so that the numbers are those of the page.
    sed '/^    /!s/.*//' "$srcdir/README" >"$scratch/scripts/README"
    for page in "$srcdir"/man/crcsum.[157]; do
        # POSIX has this form of touch -d, and only it can show a time with a fraction.
        sed -e '/^[$>] /!s/.*//' -e 's/\\e/\\/g' -e 's/touch -d [-0-9]*T[0-9:]*[.][0-9]*Z//' \
            "$page" >"$scratch/scripts/${page##*/}"
    done
    rules >"$scratch/rules"
fi

while read -r remedy && read -r expression && read -r sample; do
    if test_case "no test or example has the like of \`$sample\`: use $remedy"; then
        echo "$sample" >sample
        uses_of "$expression" sample
        printed "sample:1:$sample"
        uses_of "$expression" "$scratch"/scripts/*
        printed
    fi
done <"$scratch/rules"

if test_case 'the rules see the tests, the README and the manuals'; then
    grep -l 'crcsum -' "$scratch"/scripts/{sum.sh,README,crcsum.[157]} | grep -c ''
    printed 5
fi

if test_case 'a comment and a line that gives its reason are let through, and no other'; then
    printf '%s\n' '# tac a' 'tac b # not portable: a reason' 'tac c # not portable:' >sample
    uses_of '@tac ' sample
    printed 'sample:3:tac c # not portable:'
fi

if test_case 'count_to carries into a new digit'; then
    count_to 1001 | diff - <(printf '%s\n' {1..1001})
fi

if test_case 'set_time sets a time to the nanosecond, and fails for a file that is not there'; then
    set_time '2020-01-02 03:04:05.000000025' digits
    crcsum --quiet --update=list digits
    grep -o 'mtime=[0-9.]*' list
    printed mtime=1577934245.000000025
    exits 125 set_time '2020-01-02 03:04:05' gone
    said 'gone: No such file'
fi

if test_case 'resize cuts a file, and extends it with zeros'; then
    resize digits 2
    resize digits 4
    cat digits
    printed_exactly '12\0\0'
fi

if test_case 'with_time_limit ends a command that takes too long'; then
    exits 142 with_time_limit 1 sleep 60
    ignore_messages
fi
