#!/usr/bin/env bash
# Updates after files have been copied, within their tree or through another system.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'corruption is caught after its name has been decomposed'; then
    provided 'needs utf8proc' test "${utf8proc:-}" != no
    make_tree '2020-01-02 03:04:05'
    mv tree/b tree/$'caf\303\251'
    make_list
    mv tree/$'caf\303\251' tree/$'cafe\314\201'
    rot tree/$'cafe\314\201' abd
    fails update --quiet --accept tree
    printed tree/$'cafe\314\201: FAILED'
    said vanished
    cmp list before
fi

for lists in 'first/list second/list' 'second/list first/list' 'first/list first/list'; do
    if test_case "each list of a run is judged ambiguous or not by itself: $lists"; then
        make_tree
        mkdir first second
        cp -pR tree first
        cp digits second/only
        crcsum -C first --quiet --update=list tree
        crcsum -C second --quiet --update=list only
        # shellcheck disable=SC2086 # it holds two names
        fails crcsum -c $lists >verdicts 2>messages
        hints=$(grep -o first <<<"$lists" | grep -c '')
        test "$(grep -c 'first/list: .*say which to check' messages)" = "$hints"
        test "$(grep -c . verdicts)" = "$(grep -c second <<<"$lists")"
        fails grep -v 'second/only: OK' verdicts
    fi
done
