#!/usr/bin/env bash
# Lists on real Samba and NFS servers, FAT and btrfs, in the guest of qemu.sh: .ci/run shares
# shellcheck disable=SC2119 # the helpers have optional arguments
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Enters a new folder of that mount, with the usual files.
enter() {
    local folder
    provided "needs /mnt/$1" mountpoint "/mnt/$1"
    folder=$(mktemp -d -p "/mnt/$1")
    cp digits letters "$folder"
    cd "$folder"
}

# The folder is $on_server on the server, and $on_other for the second client.
enter_share_with_tree() {
    enter one
    on_server=/srv/share/${PWD##*/}
    on_other=/mnt/two/${PWD##*/}
    make_tree
}

# An update will then read tree/b, and save a new stamp for it.
enter_share_with_list() {
    enter_share_with_tree
    make_list
    touch -d 2021-01-01 tree/b
}

# Starts crcsum, and returns once it has stopped at its first read of tree/b.
start_held() {
    local trace=$scratch/work/trace
    strace -D -o "$trace" -P "$PWD/tree/b" -e inject=read,pread64:signal=STOP:when=1 \
        crcsum --quiet -j 1 "$@" &
    held=$!
    until grep -qs 'stopped by SIGSTOP' "$trace"; do
        kill -0 "$held"
        sleep 0.1
    done
}

finish_held() {
    kill -CONT "$held"
    wait "$held"
}

# Usage: server_lists NAME...
server_lists() {
    entries "$on_server/list" | cut -c 11-
    printed "$@"
}

if test_case 'on a share, a second update adds to the list of the first'; then
    enter_share_with_list
    update --quiet digits
    crcsum -c --quiet list
    server_lists tree/a tree/b tree/sub/e digits
fi

if test_case 'on a share, an update succeeds during a check, and so does the check'; then
    enter_share_with_list
    start_held -c list
    update --quiet digits
    finish_held
    server_lists tree/a tree/b tree/sub/e digits
fi

# The server deletes a replaced file only at its last close, which the client defers by a second.
if test_case 'on a share, a list that is open during an update outlasts its closing'; then
    enter_share_with_list
    exec 7<list
    update --quiet digits 7<&-
    exec 7<&-
    sleep 2
    server_lists tree/a tree/b tree/sub/e digits
fi

if test_case 'on a share, another client can check a list during an update'; then
    enter_share_with_list
    start_held --update=list tree
    crcsum -C "$on_other" -c list
    printed 'tree/a: OK' 'tree/b: OK' 'tree/sub/e: OK'
    finish_held
fi

if test_case 'on a share, a second update is refused while the first runs'; then
    enter_share_with_list
    start_held --update=list tree
    fails update digits
    said 'another update'
    finish_held
    server_lists tree/a tree/b tree/sub/e
fi

if test_case 'on a share, two clients cannot make one new list at once'; then
    enter_share_with_tree
    start_held --update=list tree
    fails crcsum -C "$on_other" --update=list digits
    said 'another update'
    finish_held
    server_lists tree/a tree/b tree/sub/e
fi

if test_case "on a share, a client's update does not undo one that the server made meanwhile"; then
    enter_share_with_list
    start_held --update=list tree letters
    crcsum -C "$on_server" --quiet --update=list digits
    fails finish_held
    said 'changed'
    server_lists tree/a tree/b tree/sub/e digits
fi

# Samba repeats the owner and the group as named entries whenever it is given an ACL.
if test_case 'on a share, an update keeps the ACL of the list, without a warning'; then
    enter_share_with_list
    setfacl -m u:nobody:r,g::-,o::- "$on_server/list"
    update --quiet digits
    said_nothing
    server_lists tree/a tree/b tree/sub/e digits
    getfacl -cp "$on_server/list" | grep -e nobody -e ^group:: -e ^other::
    printed user:nobody:r-- group::--- other::---
fi

if test_case "on a share, --no-cache says that it cannot bypass the server's cache"; then
    enter one
    crcsum --no-cache digits
    printed 'cbf43926  digits'
    said --no-cache
fi

for size in 100 5000001; do
    if test_case "on a share, --no-cache asks the server for a file that is open here: $size"; then
        enter one
        on_server=/srv/share/${PWD##*/}
        head -c "$size" /dev/zero >"$on_server/file"
        touch -d 2020-01-01 "$on_server/file"
        crcsum -C "$on_server" file >"$on_server/sums"
        exec 7<file
        cat file >/dev/null
        printf X 1<>"$on_server/file"
        touch -d 2020-01-01 "$on_server/file"
        fails crcsum -c --no-cache sums
        printed 'file: FAILED'
        said 'did NOT match'
    fi
done

# The comments make the list longer than the check has read when it is held.
if test_case 'on NFS, a check outlasts an update by another client'; then
    enter nfs1
    make_tree_and_list
    seq -f '# a comment of the user, number %g' 30000 >>list
    start_held -c --audit=tree list
    crcsum -C "/mnt/nfs2/${PWD##*/}" --quiet --update=list digits
    sleep 2
    finish_held
fi

if test_case 'on NFS, a second update is refused while the first runs'; then
    enter nfs1
    make_tree_and_list
    touch -d 2021-01-01 tree/b
    start_held --update=list
    fails crcsum -C "/mnt/nfs2/${PWD##*/}" --update=list digits
    said 'another update'
    finish_held
fi

if test_case 'on NFS, a deleted file that is still open is not added'; then
    enter nfs1
    exec 7<letters
    rm letters
    test -f .nfs0*
    crcsum --update=list . 7<&-
    printed './digits: ADDED'
    said '1 added'
fi

for mount in one vfat exfat; do
    if test_case "a file whose name has changed only in case has moved: /mnt/$mount"; then
        enter "$mount"
        mkdir tree
        mv digits tree/IMG.JPG
        mv letters tree
        make_list
        mv tree/IMG.JPG tree/between
        mv tree/between tree/img.jpg
        update tree
        printed 'tree/IMG.JPG: MOVED to tree/img.jpg'
        said '1 moved'
        entries
        printed 'cbf43926  tree/img.jpg' '352441c2  tree/letters'
    fi
done

if test_case 'on FAT, a path in another case covers the same entries'; then
    enter vfat
    make_tree_and_list
    update --quiet TREE
    cmp list before
fi

if test_case 'a snapshot of btrfs keeps the entries of the nested subvolume that it lacks'; then
    enter btrfs
    btrfs -q subvolume create home
    mv digits letters home
    cd home
    mkdir tree
    btrfs -q subvolume create tree/sub
    make_tree_and_list
    btrfs -q subvolume snapshot . ../snapshot
    cd ../snapshot
    fails update --quiet --accept tree
    said 'tree/sub'
    cmp list before
fi

# The value is that of Python's zlib.
if test_case "on btrfs, --no-cache does not call another user's compressed file mapped"; then
    enter btrfs
    chmod 755 .
    touch big
    btrfs property set big compression zstd
    seq 400000 >>big
    sync big
    cp "$builddir/crcsum" .
    setpriv --reuid=user --regid=user --clear-groups ./crcsum --no-cache big 2>messages
    printed '6975d0bc  big'
    fails grep -e mapped -e process messages
fi
