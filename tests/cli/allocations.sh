#!/usr/bin/env bash
# Whichever allocation fails, a run does not crash, and does not succeed with another result.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

make_files() {
    mkdir -p tree/sub
    cp digits tree/a
    cp letters tree/b
    printf three >tree/sub/e
    set_time '2020-01-02 03:04:05.25' tree/a tree/b tree/sub/e
    crcsum --quiet --update=kept tree
    printf '%s\n' 'tree\A CBF43926' 'tree/b 352441C2' 'tree/sub/e 46C5D8F5' >list.sfv
    printf '%s\n' 01030000000ac5cd 1103006b00037687 >log
    cp kept before
}

# A run with a failed allocation either fails, or gives all that a sound run gives.
# Usage: fail_each_allocation STATUS ARGUMENT...
fail_each_allocation() {
    local wanted_status=$1 number=0 status
    shift
    exits "$wanted_status" crcsum -j 1 "$@" >wanted 2>/dev/null
    cp kept after
    touch struck
    while rm struck 2>/dev/null; do
        cp before kept
        status=0
        with_faults STRUCK=struck FAULT=malloc:ENOMEM:$((++number)) \
            crcsum -j 1 "$@" >got 2>message || status=$?
        echo "allocation $number" >"$scratch/.explanation"
        if ((status == 0)); then
            test "$wanted_status" -eq 0
            cmp wanted got
            cmp after kept
        else
            test "$status" -eq 1
            test -s message
            cmp -s before kept || cmp after kept
        fi
        grep -q '^46c5d8f5  tree/' kept
        fails compgen -G '.kept*'
    done
    provided 'the program has an allocator of its own' test "$number" -gt 1
}

for arguments in '-r --exclude=./b tree' '-c kept' '-c list.sfv' '-c --audit=tree kept' \
    '--lines --json log' '--identify --hex-lines log'; do
    if test_case "no allocation of a sound run is vital: $arguments"; then
        needs_faults
        make_files
        read -ra words <<<"$arguments"
        fail_each_allocation 0 "${words[@]}"
    fi
done

if test_case 'no allocation of an update is vital'; then
    needs_faults
    make_files
    echo >>tree/a
    rm tree/b
    mv tree/sub tree/moved
    echo >tree/new
    fail_each_allocation 0 --update=kept --accept tree/moved ./tree
fi

for arguments in '-c kept' '-c --ignore-missing list.sfv' '--update=kept tree'; do
    if test_case "no failed allocation hides corruption: $arguments"; then
        needs_faults
        make_files
        printf threx >tree/sub/e
        touch -r tree/a tree/sub/e
        [[ $arguments != --update* ]] || mv tree/sub tree/moved
        read -ra words <<<"$arguments"
        fail_each_allocation 1 "${words[@]}"
    fi
done
