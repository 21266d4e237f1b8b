#!/usr/bin/env bash
# How --check finds the files that a list names, and -C.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

composed=$'caf\303\251'
decomposed=$'cafe\314\201'
respelled='1 listed file was found under another spelling'

needs_utf8proc() {
    provided 'needs utf8proc' test "${utf8proc:-}" != no
}

converts_windows_1252() {
    printf '\303\251' >$'\303\251'
    printf '0e048d3e  \351\n' | crcsum -c
}

# Other spellings.

if test_case 'a name is found without its trailing blanks'; then
    printf 'cbf43926  digits \t\n' | crcsum -c
    printed 'digits: OK'
    said "$respelled"
fi

if test_case 'backslashes may stand for slashes'; then
    mkdir -p Disc/In
    cp digits Disc/In
    printf '%s\n' 'cbf43926 *Disc\In\digits' | crcsum -c
    printed 'Disc/In/digits: OK'
    said "$respelled"
fi

if test_case 'a path with backslashes may be too long for a name'; then
    long=$(printf %0200d 0)
    mkdir "$long"
    cp digits "$long/$long"
    printf '%s\n' "$long\\$long CBF43926" | crcsum -c --quiet
    said "$respelled"
fi

if test_case 'a name may be in Windows-1252'; then
    provided 'iconv has no Windows-1252 here' converts_windows_1252
    mkdir Disc
    cp digits "Disc/$composed"
    printf 'Disc\\caf\351 CBF43926\n' | crcsum -c
    printed "Disc/$composed: OK"
    said "$respelled"
fi

if test_case 'each step of a path may have the other normalisation'; then
    needs_distinct_accents
    needs_utf8proc
    mkdir "$composed"
    cp digits "$composed/$decomposed"
    echo "cbf43926  $decomposed/$composed" | crcsum -c
    printed "$composed/$decomposed: OK"
    said "$respelled"
fi

if test_case 'an SFV may have the other case of any letter'; then
    needs_case
    needs_utf8proc
    cp digits "$composed"
    printf 'CAF\303\211 CBF43926\n' | crcsum -c
    printed "$composed: OK"
    said "$respelled"
fi

if test_case 'an SFV may have another case in each step of a path'; then
    needs_case
    mkdir -p Disc/In
    cp digits Disc/In
    printf '%s\n' './DISC\in\..\IN\DIGITS CBF43926' | crcsum -c
    printed './Disc/In/../In/digits: OK'
    said "$respelled"
fi

if test_case 'case matters in other lists'; then
    needs_case
    echo 'cbf43926  DIGITS' | fails crcsum -c
    printed 'DIGITS: FAILED open or read'
    said 'No such file'
fi

if test_case 'the exact name comes before one without its blanks'; then
    cp letters 'digits '
    echo '352441c2  digits ' | crcsum -c
    printed 'digits : OK'
fi

if test_case 'the exact name comes before one in another case, even if it fails'; then
    needs_case
    cp letters DIGITS
    echo 'DIGITS CBF43926' | fails crcsum -c
    printed 'DIGITS: FAILED'
    said 'did NOT match'
fi

if test_case 'a name that two files fit fails, and does not count as missing'; then
    needs_case
    cp digits twin
    cp digits TWIN
    printf '%s\n' 'Twin CBF43926' 'digits CBF43926' | fails crcsum -c --ignore-missing
    printed 'Twin: FAILED open or read' 'digits: OK'
    said 'more than one fits'
fi

if test_case 'a name whose other spelling cannot be looked at does not count as missing'; then
    ln -s loop loop
    printf '%s\n' 'LOOP CBF43926' 'digits CBF43926' >list
    fails crcsum -c --ignore-missing list
    printed 'LOOP: FAILED open or read' 'digits: OK'
    said 'LOOP: .*[Ss]ymbolic link'
fi

if test_case 'nor does one whose folder fails while it is searched for other spellings'; then
    needs_faults
    printf '%s\n' 'LETTERS 352441C2' 'digits CBF43926' >list
    fails with_faults UNREADABLE=. crcsum -c --ignore-missing list
    printed 'LETTERS: FAILED open or read' 'digits: OK'
    said 'LETTERS: I(nput)?/(O|output) error'
fi

if test_case 'nor does one whose other spelling cannot be opened'; then
    needs_faults
    printf '%s\n' 'LETTERS 352441C2' 'digits CBF43926' >list
    fails with_faults UNREADABLE=letters crcsum -c --ignore-missing list
    printed 'letters: FAILED open or read' 'digits: OK'
    said 'letters: I(nput)?/(O|output) error'
fi

if test_case 'two folders may fit if only one has the file'; then
    needs_case
    mkdir Disc disc
    cp digits Disc
    echo 'DISC/DIGITS CBF43926' | crcsum -c
    printed 'Disc/digits: OK'
    said "$respelled"
fi

if test_case 'two paths may fit if they lead to one file'; then
    needs_case
    mkdir Disc
    ln -s Disc disc
    cp digits Disc
    echo 'DISC/DIGITS CBF43926' | crcsum -c
    printed 'Disc/digits: OK'
    said "$respelled"
fi

if test_case 'the search gives up where links double the paths at each step'; then
    needs_case
    ln -s . loop
    ln -s . LOOP
    path=$(printf 'Loop/%.0s' {1..30})
    echo "${path}gone CBF43926" | fails crcsum -c --status
    said 'more than one fits'
fi

if test_case 'a large folder is read once'; then
    needs_case
    needs strace
    provided 'strace cannot trace here' strace -o /dev/null true
    mkdir Disc
    touch Disc/file{1..3000}
    printf 'DISC/FILE%s 00000000\n' {1..3000} >list
    ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=getdents64 crcsum -c --quiet -j 4 list
    said '3000 listed files'
    calls=$(wc -l <trace)
    test "$calls" -lt 100
fi

# Where names start from.

# Of its two lists, one names a file beside it, and the SFV a file in the working directory.
make_tree() {
    mkdir -p 'tree/sub dir'
    cp digits 'tree/sub dir/inner'
    echo 'cbf43926  inner' >'tree/sub dir/list'
    echo 'digits CBF43926' >'tree/sub dir/list.sfv'
}

if test_case 'the names in an SFV are relative to it, on tagged lines too'; then
    make_tree
    cp digits 'tree/sub dir/too'
    {
        printf 'CRC32 (inner) = cbf43926\n%.0s' {1..50}
        echo 'TOO CBF43926'
        echo "$PWD/digits CBF43926"
    } >'tree/sub dir/mixed'
    crcsum -c 'tree/sub dir/mixed' | uniq
    printed 'inner: OK' 'too: OK' "$PWD/digits: OK"
    said "$respelled"
fi

if test_case 'the names in an SFV on standard input are relative to the working directory'; then
    make_tree
    crcsum -c <'tree/sub dir/list.sfv'
    printed 'digits: OK'
    crcsum -c /dev/stdin <'tree/sub dir/list.sfv'
    printed 'digits: OK'
fi

if test_case 'an SFV does not fall back on the working directory'; then
    make_tree
    fails crcsum -c 'tree/sub dir/list.sfv'
    printed 'digits: FAILED open or read'
    said 'No such file'
fi

if test_case 'another list does not fall back on its own directory'; then
    make_tree
    fails crcsum -c 'tree/sub dir/list'
    printed 'inner: FAILED open or read'
    said 'No such file'
fi

if test_case 'an SFV whose files are in the working directory gets a hint that works'; then
    make_tree
    fails crcsum -c 'tree/sub dir/list.sfv' >report 2>&1
    sed -n 's/.*to check those: //p' report | tee hint
    printed "crcsum -c < 'tree/sub dir/list.sfv'"
    sh hint
    printed 'digits: OK'
fi

if test_case 'another list whose files are beside it gets a hint that works'; then
    make_tree
    fails crcsum -a crc32 -C tree -c --ignore-missing 'sub dir/list' >report 2>&1
    sed -n 's/.*to check those: //p' report | tee hint
    printed "crcsum --algorithm=crc32 -C 'tree/sub dir' -c list"
    sh hint
    printed 'inner: OK'
fi

if test_case 'each -C starts from the last, and applies to operands before it'; then
    make_tree
    crcsum inner -C tree -C '' --directory='sub dir'
    printed 'cbf43926  inner'
fi

if test_case '-C applies to a list and to its names'; then
    make_tree
    crcsum -C 'tree/sub dir' -c list
    printed 'inner: OK'
fi

if test_case '-C fails if there is no such directory'; then
    fails crcsum -C gone digits
    said "directory 'gone': No such file"
fi
