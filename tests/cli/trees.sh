#!/usr/bin/env bash
# -r, -L and --files0-from.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# In the order of a walk.
all_files=(tree/.dot tree/B tree/a/b/x tree/a/y tree/a.b tree/z)

make_tree() {
    local file
    mkdir -p tree/a/b tree/empty
    for file in tree/{z,a/y,a/b/x,a.b,B,.dot}; do
        printf 123456789 >"$file"
    done
}

# Standard output is a line for each of these files, which all hold the digits.
printed_sums_of() {
    printed "${@/#/cbf43926  }"
}

printf -v long_name %0200d 0

# Usage: make_deep_tree LEVELS    It is built from the inside out, since no one path may name it.
make_deep_tree() {
    local level
    mkdir deep
    cp digits deep/digits
    cp digits deep/twin
    for ((level = 0; level < $1; level++)); do
        mkdir outer
        mv deep "outer/$long_name"
        mv outer deep
    done
}

if test_case 'a walk goes in byte order, depth first'; then
    make_tree
    crcsum -r tree
    printed_sums_of "${all_files[@]}"
fi

if test_case '-r takes a trailing slash, and files among the operands'; then
    make_tree
    # shellcheck disable=SC2094 # nothing is written
    crcsum -r digits tree/ - <digits
    printed_sums_of digits "${all_files[@]}" -
fi

if test_case 'a walk takes only regular files'; then
    make_tree
    mkfifo tree/fifo
    ln -s z tree/file_link
    ln -s a tree/directory_link
    crcsum -r tree
    said '2 symbolic links were skipped'
    printed_sums_of "${all_files[@]}"
fi

if test_case 'a link is followed if it is the operand'; then
    make_tree
    ln -s tree/a link
    crcsum -r link
    printed_sums_of link/b/x link/y
fi

if test_case '-L follows links to files and to directories'; then
    make_tree
    ln -s z tree/z_file
    ln -s a/b tree/z_folder
    crcsum -rL tree
    printed_sums_of "${all_files[@]}" tree/z_file tree/z_folder/x
fi

if test_case 'under -L a loop fails the run, and the walk goes on'; then
    make_tree
    ln -s .. tree/a/up
    ln -s self tree/self
    fails crcsum -rL tree
    printed_sums_of "${all_files[@]}"
    said 'tree/a/up: file system loop.*tree/self: file system loop'
fi

if test_case 'under -L a dangling link fails the run, and the walk goes on'; then
    make_tree
    ln -s gone tree/link
    fails crcsum -rL tree
    printed_sums_of "${all_files[@]}"
    said 'tree/link: No such file'
fi

if test_case 'under -L a link that may not be followed fails the run, and the walk goes on'; then
    needs_permissions
    make_tree
    mkdir private
    cp digits private
    chmod 0 private
    ln -s ../private/digits tree/link
    fails unprivileged crcsum -rL tree
    printed_sums_of "${all_files[@]}"
    said 'tree/link: Permission denied'
fi

if test_case '-L is refused without -r'; then
    fails crcsum -L digits
    said '--dereference.*--recursive'
fi

if test_case 'a walk leaves its own output out'; then
    make_tree
    crcsum -r tree >tree/a/SUMS
    cat tree/a/SUMS
    printed_sums_of "${all_files[@]}"
fi

if test_case 'a directory without -r fails, with a hint'; then
    make_tree
    fails crcsum tree
    said 'tree: Is a directory; -r'
fi

if test_case 'a directory that cannot be read fails the run, and the walk goes on'; then
    needs_permissions
    make_tree
    chmod 0 tree/a
    fails unprivileged crcsum -r tree
    printed_sums_of tree/.dot tree/B tree/a.b tree/z
    said 'tree/a: Permission denied'
fi

if test_case 'paths beyond PATH_MAX are walked and checked, with few descriptors'; then
    make_deep_tree 50
    (
        ulimit -n 12
        crcsum -r deep >list
        crcsum -c list
    ) | sed "s|$long_name/||g"
    printed 'deep/digits: OK' 'deep/twin: OK'
    remove_deep_tree deep
fi

if test_case 'a line that --check could not read is written, and fails the run'; then
    make_deep_tree 330
    fails crcsum -r deep >list
    said 'longer than the 65,536 bytes'
    sed "s|$long_name/||g" list
    printed_sums_of deep/digits deep/twin
    remove_deep_tree deep
fi

if test_case 'a path may have more links than the kernel follows at once'; then
    mkdir {0..60}
    cp digits 0
    for number in {1..60}; do
        ln -s "../$((number - 1))" "$number/link"
    done
    crcsum -rL 60 | crcsum -c | sed 's|link/||g'
    printed '60/digits: OK'
fi

if test_case '--files0-from gives the operands, and the last needs no NUL'; then
    make_tree
    printf 'letters\0tree/a\0digits' >names
    crcsum -r --files0-from=names
    printed '352441c2  letters' 'cbf43926  tree/a/b/x' 'cbf43926  tree/a/y' 'cbf43926  digits'
fi

if test_case '--files0-from may give no name'; then
    crcsum --files0-from=empty
fi

if test_case 'a bad name in --files0-from fails the run, and the others go on'; then
    printf '\0-\0digits\0' | fails crcsum --files0-from=-
    printed 'cbf43926  digits'
    said ':1: invalid zero-length file name.*:2: .*standard input'
fi

if test_case 'a name of more than 1 MiB ends --files0-from, and fails the run'; then
    printf 'digits\0%01048577d\0letters\0' 0 >names
    fails crcsum --files0-from=names
    printed 'cbf43926  digits'
    said 'names:2: a name is longer than 1 MiB'
fi

if test_case '--files0-from is refused with operands'; then
    fails crcsum --files0-from=empty digits
    said "extra operand 'digits'.*--files0-from"
fi

if test_case '--files0-from fails if its file is gone'; then
    fails crcsum --files0-from=gone
    said 'gone: No such file'
fi

if test_case 'under --check, --files0-from names the lists'; then
    crcsum digits >list
    printf 'list\0' | crcsum -c --files0-from=-
    printed 'digits: OK'
fi
