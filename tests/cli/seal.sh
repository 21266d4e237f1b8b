#!/usr/bin/env bash
# The checksum that a kept list has of itself, and the lists of earlier formats.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Every check fails, and every update leaves the list as it is. Usage: is_refused MESSAGE
is_refused() {
    cp list damaged
    for part in --slice=1/1 --slice=1/9999 --only=tree/a; do
        fails crcsum -c --status "$part" list
        said "$1"
    done
    for mode in --add-only --accept; do
        fails update "$mode" tree
        said "$1" 'left as it is'
    done
    cmp list damaged
}

while read -r change; do
    if test_case "a list is refused after: sed '$change'"; then
        make_tree
        make_list --exclude=x
        sed "$change" before >list
        is_refused 'the list was edited or damaged'
    fi
done <<'END'
/tree.b$/d
/tree.b$/s/^./#/
/size=3/d
s/size=3/size=4/
s/ entry=......../& provisional/
s/exclude=x/exclude=y/
s/path=/pbth=/
1d
1s/format=5/format=2/
$s/ seal=.*//
$s/seal=./seal=0/
$p
END

if test_case 'a check verifies what a damaged list has, but calls off an audit'; then
    make_tree_and_list
    sed '/tree.b$/d' before >list
    fails crcsum -c --audit=tree list
    printed 'tree/a: OK' 'tree/sub/e: OK'
    said 'edited or damaged' 'called off'
fi

if test_case 'a list that is cut at any byte before its last line end fails a check'; then
    make_tree_and_list
    size=$(wc -c <before)
    for ((kept = 1; kept < size - 1; kept++)); do
        head -c "$kept" before >list
        fails crcsum -c --status list
        ignore_messages
    done
fi

if test_case 'a list that has lost both its header and its end is still a kept one'; then
    make_tree_and_list
    sed '1d; $d' before >list
    is_refused 'cut short or damaged'
    fails crcsum -c --status < <(cat list)
    said 'cut short or damaged'
fi

if test_case 'a check fails two lists that are joined, and then cut'; then
    make_tree_and_list
    cat before before | sed '$d' >list
    is_refused 'edited or damaged'
fi

for lost in 27 34 42; do
    if test_case "a list that has lost $lost bytes is refused, until it is accepted by name"; then
        make_tree_and_list
        head -c "-$lost" before >list
        fails update 2>message
        grep -q 'cut short' message
        follow_hint 'as it is now: '
        ignore_messages
        update --quiet
        cmp list before
    fi
done

if test_case '--accept of the list takes an edit of it, and no file'; then
    make_tree_and_list
    sed '/tree.b$/d; /size=3/d' before >list
    crcsum digits >>list
    echo >>tree/a
    rm tree/sub/e
    update --quiet --accept list
    entries
    printed 'cbf43926  tree/a' '46c5d8f5  tree/sub/e' 'cbf43926  digits'
    crcsum -c --quiet --only=digits list
    record
    printed directory=./ path=tree/
fi

if test_case 'the name of the list takes nothing without --accept'; then
    make_tree_and_list
    sed '/tree.b$/d' before >list
    fails update list
    said 'edited or damaged'
fi

for text in '' '# crcsum form'; do
    if test_case "an update refuses a list that is empty: '$text'"; then
        make_tree
        printf %s "$text" | tee before >list
        for mode in --add-only --accept; do
            fails update "$mode" tree
            said 'the list is empty'
        done
        cmp list before
    fi
done

while read -r change; do
    if test_case "a list keeps its seal through: $change"; then
        make_tree_and_list
        "$BASH" -c "$change" <before >list
        crcsum -c --status list
        update --status
        crcsum -c list | uniq
        printed 'tree/a: OK' 'tree/b: OK' 'tree/sub/e: OK'
    fi
done <<'END'
echo '# disk 7' && cat && echo '# checked on Friday'
printf '\357\273\277%s' "$(sed $'/^#/s/$/ \t/; $!s/$/\r/')"
tr '\n' '\r'
sed G
sort -r
cat - before
END

if test_case 'a list keeps its seal in UTF-16'; then
    needs iconv
    needs_utf16
    make_tree_and_list
    iconv -t UTF-16 before >list
    cd tree
    crcsum -c --quiet ../list
fi

if test_case 'a list of a later format is checked if it has its end, but is not updated'; then
    make_tree
    # The seal is the sum of zlib's crc32s of the two lines.
    printf '%s\n' '# crcsum format=6 algorithm=crc32' 'cbf43926  tree/a' >endless
    cat endless - >list <<<'# crcsum end seal=49325f85'
    crcsum -c --quiet list
    fails update tree
    said 'later crcsum'
    fails crcsum -c --quiet endless
    said 'cut short'
fi

# These were written by the releases ffd071b, 2cf8581, ef070ba and 250ecf6.
for format in 1 2 3 4 5; do
    if test_case "a list of format $format is read whole, and is saved with a seal, in format 5"; then
        make_tree
        cp "$srcdir/tests/cli/lists/format-$format" list
        chmod u+w list
        entries >wanted
        crcsum -c list
        printed 'tree/a: OK' 'tree/b: OK' 'tree/sub/e: OK'
        update --quiet tree
        entries | diff wanted -
        grep -c -e add-only -e failed -e provisional -e format=5 -e seal= list
        printed 2
        sed '/tree.b$/d' list >damaged
        fails crcsum -c --quiet damaged
        said 'edited or damaged'
    fi
done

if test_case 'a list of format 3 keeps its record, and every CRC even without add-only'; then
    make_tree
    grep -v add-only "$srcdir/tests/cli/lists/format-3" >list
    touch tree/n.tmp
    : >tree/a
    fails update --quiet
    printed 'tree/a: MODIFIED'
    said --accept
    record
    printed directory=./ path=tree/ 'exclude=*.tmp/'
fi

if test_case 'a list of format 2 needs its paths once'; then
    make_tree
    cat "$srcdir/tests/cli/lists/format-2" >list
    fails update
    said 'list: it does not record which files it covers, so give its paths once'
    update --quiet tree
    update --quiet
fi

for order in cat 'sort -r'; do
    if test_case "a kept SFV stays one when its names look like values, and are gone: $order"; then
        mkdir '20240131 Party'
        cp digits letters '20240131 Party'
        update --quiet --sfv '20240131 Party'
        $order list >kept
        mv '20240131 Party' Party
        crcsum --status --update=kept Party
        entries kept
        printed 'Party/digits CBF43926' 'Party/letters 352441C2'
    fi
done

# The crc32 of "85" is 16083495, which could be hex too. The seals are by Python's zlib.
for format in 4 5; do
    if test_case "a kept decimal list stays one when its file is gone: format $format"; then
        printf 85 >f
        printf '%s\n' '# crcsum format=4 algorithm=crc32' '16083495 2 f' \
            '# crcsum end seal=ec2c66fb' >list
        ((format == 4)) || update --quiet f
        mv f g
        update g
        printed 'f: MOVED to g'
        said '1 moved'
        sed -n 1p list
        entries
        printed '# crcsum format=5 layout=decimal algorithm=crc32' '16083495 2 g'
    fi
done

if test_case 'a list of format 4 with # is neither an SFV nor decimal, whatever its names'; then
    printf '%s\n' '# crcsum format=4 algorithm=crc32' '93357803  01 Intro 20240131' \
        '# crcsum end seal=8564791a' >list
    touch '93357803  01 Intro' 'Intro 20240131'
    fails crcsum -c list
    printed '01 Intro 20240131: FAILED open or read'
    said 'could not be read'
fi

for text in 'empty 0000000000000000' 'empty 0000000000000000\n; crcsum format=2 algorithm=crc32'; do
    if test_case "an update refuses values that are too wide for the algorithm: $text"; then
        printf '%b\n' "$text" | tee before >list.sfv
        fails crcsum --update=list.sfv .
        said 'values have 64 bits|neither an entry'
        cmp list.sfv before
    fi
done

for edit in 's/tree\/a $/tree\/a/' 's/tree\/b$/& /'; do
    if test_case "blanks at the end of an entry's name count for the seal: $edit"; then
        make_tree
        mv tree/a 'tree/a '
        make_list
        crcsum -c --quiet list
        cp 'tree/a ' tree/a
        edit "$edit" list
        fails crcsum -c --quiet list
        said 'edited or damaged|damaged or edited|seal'
    fi
done
