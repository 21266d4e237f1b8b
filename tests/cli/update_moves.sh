#!/usr/bin/env bash
# Moves and corrupt copies, across paths and interrupted runs, and files that change in a run.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

if test_case 'a new file is compared with vanished entries outside the paths, which stay'; then
    make_tree_and_list
    mv tree/sub tree/new
    rot tree/new/e threx
    fails update --quiet tree/new
    printed 'tree/new/e: FAILED'
    said 'vanished tree/sub/e'
    cmp list before
fi

if test_case 'a sound file that has come from outside the paths has moved'; then
    make_tree_and_list
    mv tree/sub tree/new
    update tree/new
    printed 'tree/sub/e: MOVED to tree/new/e'
    said '1 moved'
    grep ^46c5d8f5 list
    printed '46c5d8f5  tree/new/e'
fi

for maker in 'crcsum --quiet --update=list' 'crcsum -r'; do
    if test_case "a renamed top folder is followed, and leaves the record: $maker"; then
        make_tree
        $maker tree >plain
        [[ -e list ]] || cp plain list
        mv tree new
        update -a crc32 new
        printed 'tree/a: MOVED to new/a' 'tree/b: MOVED to new/b' 'tree/sub/e: MOVED to new/sub/e'
        said '3 moved'
        update --quiet
        record
        printed directory=./ path=new/
    fi
done

if test_case 'a new file is not compared with an entry outside the paths whose file is there'; then
    make_tree_and_list
    cp -pR tree/sub tree/new
    rot tree/new/e threx
    update tree/new
    printed 'tree/new/e: ADDED'
    said '0 failed'
fi

if test_case 'a copy of a listed file is not the corruption of one from the same clock tick'; then
    make_tree
    printf xyz >tree/x
    touch -r tree/b tree/x
    make_list
    rm tree/b
    cp -p tree/x tree/y
    update --accept tree
    printed 'tree/b: REMOVED' 'tree/y: ADDED'
    said '0 failed'
fi

if test_case 'a copy of a corrupt file does not excuse it, now or in the next update'; then
    make_tree_and_list
    rot tree/b abd
    mv tree/b tree/x
    cp tree/x tree/y
    for _ in 1 2; do
        fails update --quiet tree
        printed 'tree/b: MISSING' 'tree/x: FAILED' 'tree/y: FAILED'
        said 'vanished tree/b'
    done
    cmp list before
fi

if test_case '--accept takes a file that has moved and differs only by its name'; then
    make_tree_and_list
    rot tree/b abd
    mv tree/b tree/x
    fails update --accept tree
    printed 'tree/x: FAILED'
    said 'vanished tree/b'
    cmp list before
    update --accept tree tree/x
    printed 'tree/b: REMOVED' 'tree/x: ADDED'
    said 'tree/x: it looks damaged.* 352441c2'
fi

if test_case 'corruption that has moved is found 26 hours away, and no further'; then
    make_tree_and_list
    rot tree/b abd
    mv tree/b tree/x
    set_time '2020-01-03 05:04:05.25' tree/x
    fails update --accept --quiet tree
    printed 'tree/x: FAILED'
    said 'vanished tree/b'
    set_time '2020-01-03 05:19:05.25' tree/x
    update --accept tree
    printed 'tree/b: REMOVED' 'tree/x: ADDED'
    said '0 failed'
fi

if test_case 'short runs finish if all has moved, behind new files of the same size'; then
    needs_faults
    mkdir -p tree/old
    for name in {1..9}; do
        echo "$name" >"tree/old/$name"
    done
    make_list
    mv tree/old tree/renamed
    mkdir tree/early
    for name in {a..i}; do
        echo "$name" >"tree/early/$name"
    done
    runs=1
    until with_faults FAULT=read:TERM:9 crcsum -j 1 --update=list tree >verdicts; do
        test $((++runs)) -lt 12
    done
    said interrupted '9 added, 0 updated, 0 removed, 9 moved'
    fails grep provisional list
fi

if test_case 'an entry stays if a new file is gone before it can be read'; then
    needs_faults
    make_tree_and_list
    mv tree/b tree/n
    fails with_faults VANISHING=n crcsum --quiet --update=list --accept tree
    printed 'tree/b: MISSING'
    said 'tree/n: this new file was gone' 'tree/b: its entry stays'
    cmp list before
fi

if test_case 'a new file that is gone before it can be read is no failure in itself'; then
    needs_faults
    make_tree_and_list
    cp digits tree/n
    with_faults VANISHING=n crcsum --quiet --update=list tree
    said '^crcsum: tree/n: this new file was gone before it could be read $'
fi

for size in 9 300000 9000000; do
    if test_case "a new file of $size bytes that grows as it is read is left for the next run"; then
        needs_faults
        update --quiet digits
        head -c "$size" /dev/zero | tr '\0' x >big
        fails with_faults FAULT=read-big:grow crcsum -j 1 --update=list big
        said 'big: the file grew while it was read'
        update big
        printed 'big: ADDED'
        said '0 failed'
    fi
done

if test_case 'SIGHUP saves what has been read'; then
    needs_faults
    make_tree
    count_to 2000000 >tree/m
    exits 129 with_hangups env LD_PRELOAD="$faults" FAULT=pread:HUP \
        crcsum -j 1 --update=list tree
    said interrupted
    grep -c tree/ .list.crcsum-cache
    printed 2
    update --quiet tree
    crcsum -c --quiet --audit=tree list
fi

if test_case 'SIGHUP that is ignored stays so'; then
    needs_faults
    make_tree
    count_to 2000000 >tree/m
    trap '' HUP
    with_faults FAULT=pread:HUP crcsum -j 1 --quiet --update=list tree
fi

if test_case 'entries behind a directory that has become a link get one warning, until -L'; then
    make_tree
    cp digits tree/sub/f
    make_list
    mv tree/sub far
    ln -s ../far tree/sub
    update --quiet tree
    said '^crcsum: tree/sub: this directory is now a link[^:]* -L $'
    update --quiet -L tree
fi
