#!/usr/bin/env bash
# How --update saves its list: locks, permissions, failures and interruptions.
# shellcheck source=tests/cli/kept_tree.sh
. "${srcdir:-.}/tests/cli/kept_tree.sh"

no_temporary_file() {
    find . -name '*.crcsum-*'
    printed
}

if test_case 'the list keeps its mode, and a link to it stays one'; then
    make_tree_and_list
    chmod 640 list
    ln -s list link
    cp digits tree/n
    crcsum --quiet --update=link tree
    test -L link
    find list -perm 640
    grep tree/n list
    printed list 'cbf43926  tree/n'
fi

if test_case 'the next version of a private list is private while it is written'; then
    needs_faults
    umask 0
    make_tree_and_list
    chmod 600 list
    cp digits tree/n
    exits 137 with_faults FAULT=write:KILL:2 crcsum --update=list tree
    ignore_messages
    find . -name '*.crcsum-*' -perm 600 | cut -d - -f 1,2
    printed ./.list.crcsum-new
fi

if test_case 'the list keeps its ACL'; then
    make_tree_and_list
    chmod 600 list
    provided 'needs setfacl, and ACLs here' setfacl -m u:1235:rw list
    getfacl list >wanted
    cp digits tree/n
    update --quiet tree
    getfacl list | cmp - wanted
fi

if test_case 'a list without an ACL does not inherit that of its directory'; then
    make_tree_and_list
    provided 'needs setfacl, and ACLs here' setfacl -d -m u:1235:rw .
    getfacl list >"$scratch/wanted"
    cp digits tree/n
    update --quiet tree
    getfacl list | cmp - "$scratch/wanted"
fi

update_with_full_disk() (
    ulimit -f 1
    update tree
)

if test_case 'a full disk leaves the old list, and no verdict claims a change'; then
    make_tree_and_list
    touch tree/{1..99}
    fails update_with_full_disk
    said 'cannot write the new list.*old one is still in its place'
    cmp list before
    no_temporary_file
fi

if test_case 'an update is refused while another holds the lock, and leaves its files alone'; then
    make_tree_and_list
    touch .list.crcsum-new
    fails with_lock .list.crcsum-lock crcsum --update=list tree
    said 'another update'
    test -e .list.crcsum-new
fi

# A new lock file in the old one's place looks to the second update as a client's lock to a server.
if test_case "where locks cannot be seen, no update renames another's unfinished list"; then
    needs_faults
    make_tree_and_list
    mkfifo first_may_rename second_may_write
    with_faults FAULT=rename:wait GATE=first_may_rename \
        crcsum --update=list digits >first_verdicts 2>first_messages &
    first=$!
    exec 3>first_may_rename
    rm .list.crcsum-lock
    touch .list.crcsum-lock
    (
        exec 3>&-
        with_faults FAULT=write:wait:2 GATE=second_may_write crcsum --quiet --update=list letters
    ) &
    exec 4>second_may_write 3>&-
    fails wait "$first"
    cmp list before
    exec 4>&-
    wait $!
    cat first_verdicts
    printed
    grep -q 'run this update again' first_messages
    entries | tail -n 1
    printed '352441c2  letters'
    no_temporary_file
fi

if test_case 'a lock on the list itself, as by a script, is no obstacle'; then
    make_tree_and_list
    with_lock list crcsum --quiet --update=list digits
fi

# Another update saves a list with an entry of its own. Usage: overtaken_update FAULT
overtaken_update() {
    crcsum --quiet --update=newer letters
    with_faults FAULT="$1" crcsum --quiet --update=list digits
    entries
    printed '352441c2  letters' 'cbf43926  digits'
    no_temporary_file
}

if test_case 'an update works from a list that is made just before it takes the lock'; then
    needs_faults
    overtaken_update flock:supersede
fi

if test_case 'an update works from a list that is replaced just before it takes the lock'; then
    needs_faults
    update --quiet empty
    overtaken_update flock:supersede
fi

# The first write, chmod and close are of the lock.
for fault in {write,fchmod,close}:EIO:2 close:EINTR:2 {fsync,rename}:EIO; do
    if test_case "$fault leaves the old list"; then
        needs_faults
        make_tree_and_list
        cp digits tree/n
        fails with_faults FAULT="$fault" crcsum --update=list tree
        said 'cannot write the new list'
        cmp list before
        no_temporary_file
    fi
done

if test_case 'a failed write leaves the old list, even if the later writes would succeed'; then
    needs_faults
    make_tree
    printf 'cbf43926  tree/a\n' >list
    printf '00000001  elsewhere/%s\n' {1..9000} >>list
    cp list before
    fails with_faults FAULT=write:EIO:2 crcsum --update=list tree
    said 'cannot write the new list'
    cmp list before
    update --quiet tree
    grep elsewhere before >wanted
    grep elsewhere list | cmp - wanted
fi

if test_case 'a file system that cannot sync a directory is no error'; then
    needs_faults
    make_tree
    with_faults FAULT=fsync:EINVAL:2 crcsum --quiet --update=list tree
fi

for option in --quiet --dry-run; do
    if test_case "a list that is no regular file is refused: $option"; then
        mkfifo list
        fails update "$option" digits
        said 'list: not a regular file'
        test -p list
    fi

    if test_case "a list in a loop of links, or with no name or folder, fails: $option"; then
        ln -s list list
        fails update "$option" digits
        said '^crcsum: list: .*[Ss]ymbolic link'
        test -L list
        for name in '' gone/list; do
            fails crcsum --update="$name" "$option" digits
            said '^crcsum: [^:]*: No such file[^:]*$'
        done
    fi

    if test_case "a list that cannot be opened is not taken for a new one: $option"; then
        needs_faults
        make_tree_and_list
        fails with_faults UNREADABLE=list crcsum --update=list "$option" digits
        said 'list: I(nput)?/(O|output) error'
        cmp list before
    fi
done

if test_case 'if only the directory cannot be synced, the run reports its changes and fails'; then
    needs_faults
    make_tree_and_list
    rm tree/b
    fails with_faults FAULT=fsync:EIO:2 crcsum --update=list --accept tree
    printed 'tree/b: REMOVED'
    said 'the new list is in its place, but'
fi

# Strikes each call of an update in turn. Usage: strike_every_call ACTION
strike_every_call() {
    local number=0
    make_tree_and_list
    rm tree/b
    cp digits tree/n
    update --quiet --accept tree
    mv list after
    touch struck
    while rm struck 2>/dev/null; do
        cp before list
        if with_faults STRUCK=struck FAULT="any:$1:$((++number))" \
            crcsum -j 1 --update=list --accept tree; then
            cmp list after
        fi
        ignore_output
        ignore_messages
        grep -q 'cbf43926  tree/a' list
        crcsum -c --status --ignore-missing list
        update --quiet --accept tree
        cmp list after
        no_temporary_file
    done
    test "$number" -gt 12
}

for action in KILL EIO; do
    if test_case "$action at any call leaves a whole list, and the next run ends the work"; then
        needs_faults
        strike_every_call "$action"
    fi
done

if test_case 'a first update that is killed is no obstacle to the next'; then
    needs_faults
    make_tree
    exits 137 with_faults FAULT=fsync:KILL crcsum --update=list tree
    ignore_messages
    update --quiet tree
    no_temporary_file
fi

if test_case 'what a killed run has left goes with the next update, even one without changes'; then
    needs_faults
    make_tree_and_list
    cp digits tree/n
    exits 137 with_faults FAULT=fsync:KILL crcsum --update=list tree
    ignore_messages
    rm tree/n
    update --quiet tree
    cmp list before
    no_temporary_file
fi

if test_case "walks and audits pass over any list's working files, and no others"; then
    make_tree_and_list
    touch tree/.other.crcsum-{lock,cache,first,new,new-1f-3a,old7}
    crcsum -c --quiet --audit=tree list
    update --quiet tree tree/.other.crcsum-lock
    touch tree/{x.crcsum-lock,.x.crcsum-locked,.x.crcsum-old,.x.crcsum-old12}
    crcsum -r tree | grep -c crcsum-
    printed 4
fi

if test_case 'an update without changes needs no lock file, but one with changes does'; then
    needs_faults
    make_tree_and_list
    with_faults UNREADABLE=.list.crcsum-lock crcsum --quiet --update=list tree
    cp digits tree/n
    fails with_faults UNREADABLE=.list.crcsum-lock crcsum --update=list tree
    said 'cannot write the new list'
    cmp list before
fi

for share in NO_SHARE=1 SHARE=smb; do
    if test_case "an update does not replace a list that changed after it was read: $share"; then
        needs_faults
        update --quiet digits
        crcsum --quiet --update=newer digits letters
        cp newer wanted
        fails with_faults "$share" FAULT=fsync:supersede crcsum --update=list digits empty
        said 'another update or program has changed it.*run this update again'
        cmp list wanted
        no_temporary_file
    fi

    if test_case "nor one that has been made since the update began: $share"; then
        needs_faults
        crcsum --quiet --update=newer letters
        cp newer wanted
        fails with_faults "$share" FAULT=fsync:supersede crcsum --update=list digits
        said 'has changed it meanwhile'
        cmp list wanted
        no_temporary_file
    fi

    if test_case "nor one that is edited in place during the save, at the same size: $share"; then
        needs_faults
        update --quiet digits
        sed '1s/^#/;/' list >wanted
        fails with_faults "$share" FAULT=fsync:edit crcsum --update=list letters
        said 'list: .*changed'
        cmp list wanted
        no_temporary_file
    fi
done

for fault in {rename,fsync,flock,open}:EINTR fchmod:EINTR:2; do
    if test_case "an interrupted call is tried again: $fault"; then
        needs_faults
        make_tree_and_list
        cp digits tree/n
        with_faults FAULT="$fault" crcsum --update=list tree
        printed 'tree/n: ADDED'
        said '^crcsum: update:'
    fi
done

for error in ENOSYS EPERM; do
    if test_case "where chmod gives $error the list is saved, and a lost mode gets a warning"; then
        needs_faults
        make_tree_and_list
        chmod 644 list
        with_faults FAULT=fchmod:$error:2 crcsum --quiet --update=list digits
        said "^crcsum: list: the new list could not be given the old one's mode \$"
        with_faults FAULT=fchmod:$error:2 crcsum --quiet --update=list letters
        grep -c -e ' digits$' -e ' letters$' list
        printed 2
    fi
done

if test_case 'a group that cannot be kept gets a warning'; then
    needs_faults
    make_tree_and_list
    provided 'needs root' chgrp 1235 list
    with_faults FAULT=every-fchown crcsum --quiet --update=list digits
    said "old one's group \$"
fi

# The group's bits and the others' both become what the two had in common.
for modes in 664:644 604:600; do
    if test_case "nobody gains access when the list's group cannot be kept: $modes"; then
        needs_faults
        make_tree_and_list
        provided 'needs root' chgrp 1235 list
        chmod "${modes%:*}" list
        with_faults FAULT=every-fchown crcsum --quiet --update=list digits
        said "old one's mode and group \$"
        find list -perm "${modes#*:}"
        printed list
    fi
done

if test_case 'an ACL that cannot be copied gets a warning, and the list no wider access'; then
    make_tree_and_list
    provided 'needs setfacl, and ACLs here' setfacl -m u:1235:-,u:1236:rw,o::r list
    provided 'needs a user namespace' unshare -Ur true
    unshare -Ur crcsum --quiet --update=list digits
    said "old one's ACL"
    find list -perm 600
    printed list
    crcsum -c --quiet --only=digits list
fi

# Usage: leave_files_of_another_user LOCK_MODE
leave_files_of_another_user() {
    needs_faults
    needs_permissions
    make_tree_and_list
    umask 077
    exits 137 with_faults FAULT=write:KILL:2 crcsum --update=list digits
    ignore_messages
    find . -name '*-lock' -perm 666
    printed ./.list.crcsum-lock
    chmod "$1" .list.crcsum-lock
    provided 'needs root' chown 1235 .list.crcsum-lock
    chown 1235 .list.crcsum-new-*
}

for mode in 666 600; do
    if test_case "another user's working files are cleared after a kill: a lock of $mode"; then
        leave_files_of_another_user "$mode"
        unprivileged crcsum --quiet --update=list digits
        no_temporary_file
    fi
done

if test_case 'a lock that cannot be removed is named, and such a next version is no obstacle'; then
    leave_files_of_another_user 666
    chown 1235 .
    chmod 1777 .
    fails unprivileged crcsum --update=list digits
    said 'have its owner remove .list.crcsum-lock '
    rm .list.crcsum-lock
    unprivileged crcsum --quiet --update=list digits
fi

if test_case "an update saves many times where a descriptor loses its renamed file, as on WSL"; then
    needs_faults
    make_tree
    with_faults FILE_SYSTEM=wsl MINUTE_EVERY=1 crcsum --quiet --update=list tree
    crcsum -c --quiet --audit=tree list
fi

for path in tree ''; do
    if test_case "an update of '$path' recovers a list that was left between two renames"; then
        make_tree_and_list
        mv list .list.crcsum-old1
        fails update --dry-run ${path:+"$path"}
        said 'mv .list.crcsum-old1 list $'
        update --quiet ${path:+"$path"}
        cmp list before
        no_temporary_file
    fi
done

needs_share() {
    needs_faults
    provided 'needs the mock of file systems' grep -q fstatfs "$faults"
}

for share in smb busy; do
    if test_case "an update works on an SMB share, however often it saves: $share"; then
        needs_share
        make_tree_and_list
        cp digits tree/m
        cp digits tree/n
        with_faults SHARE=$share MINUTE_EVERY=1 crcsum --update=list tree
        printed 'tree/m: ADDED' 'tree/n: ADDED'
        said '0 failed'
        crcsum -c --quiet --audit=tree list
        no_temporary_file
    fi
done

if test_case 'on SMB a second update is told that another is running'; then
    needs_share
    make_tree_and_list
    fails with_lock .list.crcsum-lock env LD_PRELOAD="$faults" SHARE=smb \
        crcsum --update=list tree
    said 'another update'
fi

for fault in EIO KILL; do
    if test_case "on SMB the list survives $fault between its two renames"; then
        needs_share
        make_tree_and_list
        cp digits tree/n
        exits "$([[ $fault == KILL ]] && echo 137 || echo 1)" \
            with_faults SHARE=smb FAULT=rename:$fault:2 crcsum --update=list tree
        ignore_messages
        with_faults SHARE=smb crcsum --update=list tree
        printed 'tree/n: ADDED'
        said '3 not read'
        no_temporary_file
    fi
done

if test_case 'if a failed rename deletes the list, the new one stays and later runs spare it'; then
    needs_faults
    make_tree_and_list
    cp digits tree/n
    fails with_faults SHARE=disguised crcsum --update=list tree
    survivor=$(echo .list.crcsum-new-*)
    said "mv $survivor list $"
    fails update tree
    said "mv $survivor list $"
    fails update --dry-run tree
    said "mv $survivor list $"
    fails test -e list
    mv "$survivor" list
    crcsum -c --quiet --audit=tree list
fi

if test_case 'an empty list is refused too while its next version holds data'; then
    make_tree_and_list
    mv list .list.crcsum-new
    : >list
    fails update tree
    said 'mv .list.crcsum-new list $'
    cmp .list.crcsum-new before
fi

if test_case 'an empty next version is no obstacle'; then
    make_tree
    : >.list.crcsum-new
    update --quiet tree
fi

for signal in TERM timeout; do
    if test_case "an update that $signal interrupts goes on where it stopped"; then
        needs_faults
        make_tree
        count_to 2000000 >tree/m
        exits 143 with_faults FAULT=pread:$signal crcsum -j 1 --update=list tree
        said interrupted
        grep -c tree/ .list.crcsum-cache
        printed 2
        update tree
        printed 'tree/a: ADDED' 'tree/b: ADDED' 'tree/m: ADDED' 'tree/sub/e: ADDED'
        said '0 failed'
    fi
done

if test_case 'a second signal that comes a moment later ends the run at once'; then
    needs_faults
    make_tree
    count_to 2000000 >tree/m
    exits 143 with_faults FAULT=pread:TERM-again crcsum -j 1 --update=list tree
    ignore_messages
    fails test -e list
fi

if test_case 'short runs get through a renamed folder, even behind many new files'; then
    needs_faults
    mkdir -p tree/old tree/early
    for name in {1..9}; do
        echo "$name" >"tree/old/$name"
    done
    make_list
    mv tree/old tree/renamed
    echo new | tee tree/early/{1..9} >/dev/null
    runs=1
    until with_faults FAULT=read:TERM:8 crcsum -j 1 --update=list tree >verdicts; do
        test $((++runs)) -lt 12
    done
    said interrupted '9 added, 0 updated, 0 removed, 9 moved'
    crcsum -c --quiet --audit=tree list
fi

if test_case 'a list that is a mount point is told to mount its folder'; then
    provided 'needs a mount namespace' unshare -m true
    make_tree_and_list
    cp digits tree/n
    fails unshare -m sh -c 'mount --bind before list && crcsum --update=list'
    said 'list is a mount point, mount its folder'
    cmp list before
fi

if test_case 'an update whose reader has gone fails with a message, and leaves no working file'; then
    make_tree
    mkfifo pipe
    exec 7<>pipe
    exec 8>pipe 7<&-
    fails update tree >&8
    said 'write error: Broken pipe'
    find . -name '*.crcsum-*'
    printed
fi
