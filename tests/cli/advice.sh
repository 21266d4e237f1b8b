#!/usr/bin/env bash
# The advice for a kept list names the true cause, and is safe to paste.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

for part in --quiet --only=tree/a --slice=1/1; do
    if test_case "a check says to restore, and its command takes just one file: $part"; then
        make_tree_and_list
        echo >>tree/a
        echo >>tree/b
        fails crcsum -c "$part" list >/dev/null 2>message
        grep -q '^crcsum: restore' message
        follow_hint 'in an update: '
        printed 'tree/a: UPDATED'
        said '1 updated'
    fi
done

if test_case "a check of another copy than the list's own suggests no update"; then
    make_backup
    echo >>'my backup/tree/a'
    fails crcsum -C 'my backup' -c --quiet ../list 2>message
    printed 'tree/a: MODIFIED'
    fails grep -e --update message
fi

if test_case "the command for a list that -r has found keeps that list's directory"; then
    make_tree
    mkdir top
    mv tree top
    crcsum -C top/tree --quiet --update=list.crc .
    echo >>top/tree/a
    fails crcsum -C top -rc --quiet . >/dev/null 2>message
    follow_hint 'in an update: '
    printed './a: UPDATED'
    said '1 updated'
    crcsum -C top -rc --quiet .
fi

if test_case "an update's command takes the edits that it has shown, and no corrupt file"; then
    make_tree
    make_list --exclude=x
    echo >>tree/a
    rot tree/b ab
    fails update --exclude=sub tree/a tree/b tree/sub >/dev/null 2>message
    follow_hint 'if that is meant: '
    printed 'tree/a: UPDATED'
    said '0 removed'
fi

edit_many_files() {
    make_tree
    touch -t 202001010000 tree/{1..17}
    make_list
    echo new | tee tree/{1..17} >/dev/null
}

if test_case 'for many edits it is a bare --accept'; then
    edit_many_files
    fails update >/dev/null 2>message
    grep -q -e '--accept$' message
    follow_hint 'if that is meant: ' >/dev/null
    said '17 updated, 0 removed'
fi

for arguments in --exclude=sub tree; do
    if test_case "there is none where that could take more than was shown: $arguments"; then
        edit_many_files
        fails update "$arguments" >/dev/null
        said 'name those that are meant after --accept crcsum'
    fi
done

if test_case 'the command for a refusal does not repeat --accept'; then
    make_tree
    crcsum -r tree >list
    mkdir elsewhere
    cd elsewhere
    fails crcsum --accept --update=../list ../tree
    said 'to update it: crcsum -C \.\. --update=list tree $'
fi

for where in . elsewhere; do
    if test_case "a vanished folder first gets the command that follows its renaming: $where"; then
        make_tree_and_list
        mv tree 'new name'
        mkdir elsewhere
        top=$PWD
        cd "$where"
        fails crcsum --update="$top/list" 2>message
        head -n 1 message | grep -qv -e --accept
        follow_hint 'new name to an update: ' | grep -c 'MOVED to new name/'
        printed 3
        said '0 failed'
    fi
done

for layout in --text --sfv; do
    if test_case "the names that an update prints can be given back after --accept: $layout"; then
        make_tree
        mkdir elsewhere
        crcsum --quiet "$layout" --update=tree/list tree
        echo >>tree/a
        rm tree/b
        cd elsewhere
        fails crcsum --update=../tree/list >verdicts
        ignore_messages
        cut -d : -f 1 verdicts | xargs crcsum --quiet --update=../tree/list --accept
        crcsum -c --quiet ../tree/list
    fi
done

if test_case "the shell's meaning of such a name comes first, even if that file is gone"; then
    make_tree
    cp -p tree/b tree/sub/b
    crcsum -C tree --quiet --update=list .
    rm tree/b tree/sub/b
    cd tree/sub
    crcsum --update=../list --accept b
    printed './sub/b: REMOVED'
    said '1 removed'
fi

if test_case 'an unreadable lost+found is no damage, and wants --exclude'; then
    needs_permissions
    make_tree_and_list
    mkdir -m 0 tree/lost+found
    fails unprivileged crcsum --quiet --update=list --accept
    said '^crcsum: tree/lost\+found: Permission denied; [^:]* --exclude=lost\+found $'
    unprivileged crcsum --quiet --update=list --exclude=lost+found
fi

if test_case 'an update of a list whose files have moved gets -C and a path'; then
    make_tree
    mkdir old
    mv tree old
    crcsum -C old --quiet --update=../list tree
    mv old new
    fails crcsum -C new --update=../list 2>message
    follow_hint 'and give a path: '
    said '3 not read'
    crcsum -c --quiet list
fi

if test_case 'so does that of a list that has moved away from its files'; then
    make_tree_and_list
    mkdir lists
    mv list lists
    fails crcsum -C . --update=lists/list 2>message
    follow_hint 'new name to an update: '
    said '3 not read'
    crcsum -c --quiet lists/list
fi

if test_case 'a list that names itself is told so'; then
    echo '00000000  list' >list
    fails crcsum -c list
    printed 'list: FAILED'
    said 'the list names itself'
fi

if test_case 'a file that has become a FIFO gets the command that drops it'; then
    make_tree_and_list
    rm tree/a
    mkfifo tree/a
    fails update >/dev/null 2>message
    follow_hint 'name it: '
    printed 'tree/a: REMOVED'
    said '1 removed'
fi

if test_case 'a file that has moved and is corrupt gets a command by its name, and no other'; then
    make_tree_and_list
    mv tree/b tree/n
    rot tree/n abd
    fails update >/dev/null 2>message
    grep -c -e --accept message
    printed 1
    follow_hint 'name it: '
    printed 'tree/n: ADDED'
    said '1 added'
fi

if test_case 'a check of a list that was edited by hand gives the command that accepts that'; then
    make_tree
    mkdir lists
    crcsum --quiet --update=lists/kept tree
    edit '/tree.b$/d; /size=3/d' lists/kept
    fails crcsum -c --quiet lists/kept 2>message
    follow_hint 'as it is now: '
    said '0 failed'
    crcsum -c --quiet lists/kept
fi

if test_case 'accepting an edit of the list under -C does not move its directory'; then
    make_tree
    mkdir lists
    crcsum --quiet --update=lists/kept tree
    edit '/tree.b$/d; /size=3/d' lists/kept
    crcsum -C lists --quiet --update=kept --accept kept
    record lists/kept
    printed directory=../ path=tree/
fi

delete_a_full_folder() {
    make_tree
    mkdir tree/sub/deeper
    touch tree/sub/{1..17} tree/sub/deeper/x
    make_list
    rm -r tree/sub
}

if test_case 'the advice for a deleted folder names that folder'; then
    delete_a_full_folder
    rm tree/b
    fails update >/dev/null 2>message
    grep -q -e '--accept tree/b tree/sub$' message
    follow_hint 'if that is meant: ' >/dev/null
    said '20 removed'
fi

if test_case "a folder is not named if it holds the good CRC of a corrupt file"; then
    make_tree
    echo other >tree/sub/f
    make_list
    mv tree/sub/e tree/n
    rot tree/n threx
    rm -r tree/sub
    fails update >/dev/null 2>message
    follow_hint 'if that is meant: '
    printed 'tree/sub/f: REMOVED'
    said '1 removed'
fi

for name in tree/sub tree/sub/ ./tree/sub; do
    if test_case "a folder's name can be given back after --accept, from elsewhere: $name"; then
        delete_a_full_folder
        mkdir elsewhere
        cd elsewhere
        crcsum --update=../list --accept "$name" >/dev/null
        said '19 removed'
    fi
done

if test_case 'no bare --accept is suggested while something cannot be read'; then
    needs_faults
    edit_many_files
    fails with_faults UNREADABLE=sub crcsum --update=list >/dev/null
    said 'name those that are meant after --accept crcsum'
fi
