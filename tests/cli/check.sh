#!/usr/bin/env bash
# --check on the lists that sha256sum would read.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

good=('cbf43926  digits' '352441C2 *letters')
wrong='00000001  digits'
gone='cbf43926  gone'
junk='not a line'

lines() {
    printf '%s\n' "$@"
}

if test_case 'a good list passes'; then
    lines "${good[@]}" >list
    crcsum -c list
    printed 'digits: OK' 'letters: OK'
fi

if test_case 'a list may have CRLF, comments, blank lines and no last line end'; then
    printf '# x\n\n cbf43926 digits\r\nCRC32(letters)= 352441c2' | crcsum -c --strict
    printed 'digits: OK' 'letters: OK'
fi

if test_case 'a tag chooses the algorithm of its line, and -a that of the rest'; then
    lines 'CRC32C (digits) = e3069283' '9dd6  letters' | crcsum -c -a xmodem
    printed 'digits: OK' 'letters: OK'
fi

if test_case '-a is binding'; then
    lines "${good[@]}" | fails crcsum -c -a crc32c
    printed 'digits: FAILED' 'letters: FAILED'
    said 'WARNING: 2 computed checksums did NOT match'
fi

if test_case 'an escaped name is read back'; then
    cp digits $'a\nb'
    crcsum $'a\nb' | crcsum -c
    printed '\a\nb: OK'
fi

if test_case 'an escaped NUL does not cut a name short'; then
    printf '%s\n' '\cbf43926  digits\x00more' | fails crcsum -c
    said 'no properly formatted'
fi

if test_case 'an unknown or unfinished escape makes a line malformed'; then
    for name in "digits\\" 'digit\s' 'digit\q73' 'digits\x7' 'digits\xzz'; do
        printf '\\cbf43926  %s\n' "$name" | fails crcsum -c
        said 'no properly formatted'
    done
fi

if test_case 'a tagged line with a bad value, or an endless tag, is malformed'; then
    for line in 'CRC32 (empty) = 0000000g' "CRC32$(printf %09999d 0) (empty) = 00000000"; do
        echo "$line" | fails crcsum -c
        said 'no properly formatted'
    done
fi

if test_case 'a list that is not text is called so'; then
    printf '\001\002\003\n' | fails crcsum -c
    said 'it is not text'
fi

if test_case 'on NFS a list is copied to memory, since another machine may replace it'; then
    needs_file_system_mock
    lines "${good[@]}" >list
    with_faults FILE_SYSTEM=nfs crcsum -c list
    printed 'digits: OK' 'letters: OK'
    fails with_faults FILE_SYSTEM=nfs FAULT=memfd_create:EIO crcsum -c list
    said 'list: Input/output error'
fi

if test_case 'on NFS a file that is not text is not copied to memory'; then
    needs_file_system_mock
    printf '\001\002\003\n' >film
    fails with_faults FILE_SYSTEM=nfs FAULT=memfd_create:EIO crcsum -c film
    said 'film: it is not text'
fi

if test_case 'on NFS a list of over 256 MiB is read where it lies'; then
    needs_file_system_mock
    lines "${good[@]}" >list
    count_to 2000 | sed 's/^/# /' >>list
    resize list $((256 * MiB + 1))
    fails with_faults FILE_SYSTEM=nfs FAULT=memfd_create:EIO crcsum -c list
    printed 'digits: OK' 'letters: OK'
    said 'list'
fi

if test_case 'each kind of trouble is reported and counted'; then
    lines "${good[@]}" "$wrong" "$gone" "$junk" | fails crcsum -c
    printed 'digits: OK' 'letters: OK' 'digits: FAILED' 'gone: FAILED open or read'
    counts=' 1 line is improperly formatted.* 1 listed file could not be read.* 1 computed'
    said "gone: No such.*$counts"
fi

if test_case 'a malformed line above the first entry only warns'; then
    lines "$junk" "${good[@]}" | crcsum -c
    printed 'digits: OK' 'letters: OK'
    said 'improperly formatted'
fi

if test_case '--strict fails on a malformed line'; then
    lines "${good[@]}" "$junk" | fails crcsum -c --strict
    printed 'digits: OK' 'letters: OK'
    said 'improperly formatted'
fi

if test_case '--warn says where a malformed line is'; then
    lines "${good[@]}" "$junk" >list
    fails crcsum -cw list
    printed 'digits: OK' 'letters: OK'
    said 'list: 3: improperly formatted'
fi

if test_case '--quiet prints only the failures'; then
    lines "${good[@]}" "$wrong" | fails crcsum -c --quiet
    printed 'digits: FAILED'
    said 'did NOT match'
fi

if test_case '--status prints nothing'; then
    lines "${good[@]}" "$wrong" "$junk" | fails crcsum -c --status
fi

if test_case '--ignore-missing passes over a file that is gone'; then
    lines "$gone" "${good[@]}" | crcsum -c --ignore-missing
    printed 'digits: OK' 'letters: OK'
fi

if test_case '--ignore-missing fails if no file is left'; then
    lines "$gone" | fails crcsum -c --ignore-missing
    said 'no file was verified'
fi

if test_case 'an empty list fails'; then
    fails crcsum -c empty
    said 'empty: no properly formatted checksum lines found'
fi

if test_case 'a list that is gone fails the run, and the others go on'; then
    lines "${good[@]}" >list
    fails crcsum -c gone list
    printed 'digits: OK' 'letters: OK'
    said 'gone: No such file'
fi

if test_case 'a dash in a list is standard input'; then
    echo 'cbf43926  -' >list
    crcsum -c list <digits
    printed '-: OK'
fi

if test_case 'a dash is malformed in a list that is itself on standard input'; then
    echo '00000000  -' | fails crcsum -c
    said 'no properly'
fi

if test_case '--tag is refused with --check'; then
    fails crcsum -c --tag empty
    said '--tag.*meaningless when verifying.*--check'
fi

if test_case 'a warning that cannot be written is a failure'; then
    provided 'needs /dev/full' test -c /dev/full
    lines "${good[@]}" "$junk" | fails crcsum -c 2>/dev/full
    printed 'digits: OK' 'letters: OK'
fi
