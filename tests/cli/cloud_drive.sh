#!/usr/bin/env bash
# A real rclone mount. It uploads a file only when that is closed, and downloads it anew at a seek.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

# Runs the steps on standard input while `remote` is mounted on `drive`.
# Usage: on_drive [COMMAND_THAT_PREPARES_THE_REMOTE]
on_drive() {
    needs rclone fusermount3
    provided 'needs FUSE' test -w /dev/fuse
    provided 'needs a mount namespace' unshare -m true
    mkdir remote drive
    {
        echo "${1:-}"
        # On a busy machine two requests of the kernel's read-ahead can swap for longer than the
        # 20 ms that rclone usually waits. It never waits for a read that lies far ahead.
        echo 'rclone --config= -vv --vfs-read-wait=2s mount remote drive 2>log &'
        echo "trap 'umount drive; wait' EXIT"
        echo 'until mountpoint -q drive; do kill -0 $!; sleep 0.05; done'
        cat
    } >steps
    export -f count_to
    unshare -m "$BASH" -e -o pipefail steps
}

fill_remote='mount -t tmpfs -o size=4k none remote; head -c 4096 /dev/zero >remote/full'

if test_case 'a list is made and updated on the drive, and no working file stays'; then
    make_tree
    on_drive <<'END'
        crcsum --quiet --update=drive/list tree
        cp digits tree/n
        crcsum --update=drive/list
END
    printed 'tree/n: ADDED'
    said 'update: 3 not read' # some versions of rclone fail to give an ACL, which gets a warning
    crcsum -C . -c --quiet --audit=tree remote/list
    ls -A remote
    printed list
fi

if test_case "a killed run's lock on the drive is no obstacle"; then
    on_drive 'touch remote/.list.crcsum-lock' <<<'crcsum --quiet --update=drive/list digits'
    crcsum -C . -c --quiet remote/list
fi

if test_case 'a list that cannot be uploaded fails the update, and nothing is ADDED'; then
    make_tree
    on_drive "$fill_remote" <<<'crcsum --update=drive/list tree || echo "status $?"'
    printed 'status 1'
    said 'cannot write the new list'
fi

if test_case 'output that cannot be uploaded fails the run'; then
    on_drive "$fill_remote" <<<'crcsum digits >drive/sums || echo "status $?"'
    printed 'status 1'
    said 'write error'
fi

# The kernel's own read-ahead may put two requests out of order, even for cksum.
most_seeks=2

for arguments in drive/big '-j 1 drive/big' '--no-cache drive/big' '--offset=1 drive/big' '-r drive'; do
    if test_case "a file on the drive is downloaded in order: $arguments"; then
        on_drive 'count_to 6000000 >remote/big; count_to 800000 | tee remote/{1..7} >remote/8' \
            <<<"crcsum $arguments >sums 2>/dev/null"
        grep -q 'Read: len=' log
        test "$(grep -c 'ReadFileHandle.seek from' log)" -le "$most_seeks"
        # shellcheck disable=SC2086 # it holds several words
        crcsum ${arguments/drive/remote} 2>/dev/null | sed s/remote/drive/ | cmp - sums
    fi
done
