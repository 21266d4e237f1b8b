# shellcheck shell=bash
# A small tree and its list, for the tests of --update. The values are those of Python's zlib.
#
#     tree/a      123456789  cbf43926
#     tree/b      abc        352441c2
#     tree/sub/e  three      46c5d8f5
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# Usage: make_tree [TIME]
make_tree() {
    mkdir -p tree/sub
    cp digits tree/a
    cp letters tree/b
    printf three >tree/sub/e
    set_time "${1:-2020-01-02 03:04:05.25}" tree/a tree/b tree/sub/e
}

update() {
    crcsum --update=list "$@"
}

# Leaves a copy of the list in `before`. Usage: make_list [OPTION]...
make_list() {
    update --quiet "$@" tree
    cp list before
}

make_tree_and_list() {
    make_tree
    make_list
}

# Changes a file as a failing disk would: its time stays. Usage: rot FILE TEXT
rot() {
    touch -r "$1" "$scratch/time"
    printf %s "$2" >"$1"
    touch -r "$scratch/time" "$1"
}

entries() {
    grep -av '^[#;]' "${1:-list}"
}

# Prints the record, without the start of each line.
record() {
    sed -nE 's/^[#;] crcsum (add-only|dereference|(directory|path|exclude)=.*)$/\1/p' "${1:-list}"
}

# Runs the command that follows these words in the file "message".
follow_hint() {
    sed -n "s/.*$1//p" message >hint
    test -s hint
    sh hint
}

make_backup() {
    make_tree_and_list
    mkdir 'my backup'
    cp -pR tree list 'my backup'
}
