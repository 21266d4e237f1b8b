#!/usr/bin/env bash
# --may-change: files whose edits and deletions every update takes.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

make_list_with_sidecars() {
    make_tree
    cp -p tree/a tree/a.xmp
    cp -p tree/b tree/sub/b.xmp
    make_list --may-change="${1:-*.xmp}"
}

for paths in '' tree 'tree/a.xmp tree/sub tree/b'; do
    if test_case "edits and deletions of such files are taken, and no others: $paths"; then
        make_list_with_sidecars
        echo >>tree/a.xmp
        echo >>tree/b
        rm tree/sub/b.xmp
        # shellcheck disable=SC2086 # several words
        fails update $paths >verdicts
        said ' --accept tree/b crcsum'
        sort verdicts
        printed 'tree/a.xmp: UPDATED' 'tree/b: MODIFIED' 'tree/sub/b.xmp: REMOVED'
    fi
done

if test_case 'a quiet update takes them in silence, from any directory'; then
    make_list_with_sidecars
    echo >>tree/a.xmp
    top=$PWD
    cd /
    crcsum --quiet --update="$top/list"
    grep -c 'e0117757  tree/a.xmp' "$top/list"
    printed 1
fi

for glob in sub sub/ ./sub ./tree/sub 'sub/*.xmp' PWD/tree/sub; do
    if test_case "a glob matches as that of --exclude does: $glob"; then
        make_list_with_sidecars "${glob/PWD/$PWD}"
        echo >>tree/a.xmp
        echo >>tree/sub/b.xmp
        fails update
        printed 'tree/a.xmp: MODIFIED' 'tree/sub/b.xmp: UPDATED'
        said '1 updated'
    fi
done

for glob in tree ./tree 't*'; do
    if test_case "a glob matches the recorded folder itself: $glob"; then
        make_list_with_sidecars "$glob"
        echo >>tree/a
        update
        printed 'tree/a: UPDATED'
        said '1 updated'
    fi
done

if test_case "a glob matches neither a folder above the recorded one, nor the path '.'"; then
    make_tree
    crcsum --quiet --update=list --may-change=tree tree/sub
    crcsum -C tree --quiet --update=../dotted --may-change='.*' .
    echo >>tree/sub/e
    fails update --quiet
    fails crcsum --quiet --update=dotted
    printed 'tree/sub/e: MODIFIED' './sub/e: MODIFIED'
    said --accept
fi

if test_case 'a file that grows while it is read is not taken'; then
    needs_faults
    echo first >big
    update --quiet --may-change=big big
    cp list before
    echo second >>big
    fails with_faults FAULT=read-big:grow crcsum -j 1 --quiet --update=list
    said 'big: the file grew while it was read'
    cmp list before
fi

if test_case 'neither corruption nor an emptied file is taken, even if it is named'; then
    make_list_with_sidecars
    : >tree/a.xmp
    rot tree/sub/b.xmp ab
    fails update --quiet tree/a.xmp tree/sub/b.xmp
    printed 'tree/a.xmp: MODIFIED' 'tree/sub/b.xmp: FAILED'
    said 'a.xmp: it has become empty.*--may-change does not take it' corruption
    cmp list before
fi

if test_case 'nothing is taken under a guard, nor while one holds'; then
    make_tree
    mkdir sidecars
    cp digits sidecars/a.xmp
    cp digits tree/a.xmp
    make_list --may-change='*.xmp' sidecars
    rm sidecars/a.xmp tree/a.xmp
    fails update --quiet
    printed 'tree/a.xmp: MISSING'
    said 'sidecars/: every listed file'
    cmp list before
fi

if test_case 'a recorded path that is one file may be edited, but is guarded when it is gone'; then
    make_tree
    make_list --may-change='dig*' digits
    echo >>digits
    update
    printed 'digits: UPDATED'
    said '0 failed'
    rm digits
    fails update --quiet
    said 'digits: every listed file'
fi

if test_case 'a new glob is recorded with a remark, but not by a dry run'; then
    make_list_with_sidecars
    update --quiet --dry-run --may-change=b
    cmp list before
    update --may-change='*.xmp' --may-change=b
    said '^crcsum: list: --may-change=b is now recorded[^:]*: update'
    grep may-change list
    printed '# crcsum may-change=*.xmp/' '# crcsum may-change=b/'
fi

if test_case 'a check fails on such a file that has been edited since the last update'; then
    make_list_with_sidecars
    echo >>tree/a.xmp
    fails crcsum -c --quiet list
    printed 'tree/a.xmp: MODIFIED'
    said 'did NOT match'
fi

if test_case '--may-change is refused without --update'; then
    fails crcsum -c --may-change=x digits
    said 'may-change option is meaningful only with --update'
fi
