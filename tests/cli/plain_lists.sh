#!/usr/bin/env bash
# Which lines a plain list may have beside its entries.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# The digests of "abc", from RFC 1321 and FIPS 180.
md5=900150983cd24fb0d6963f7d28e17f72
sha1=a9993e364706816aba3e25717850c26c9cd0d89d

while IFS= read -r line; do
    if test_case "after an entry, this fails the list and is shown: $line"; then
        printf 'cbf43926  digits\n%s\nmore junk\n' "$line" >list
        fails crcsum -c list
        printed 'digits: OK'
        said "list: line 2 is not an entry[^:]*: '${line:0:3}" '2 lines are improperly formatted'
    fi
done <<END
352441cx  letters
3524
352441c2
CRC32 (lett
CRC3X (letters) = 352441c2
MD5 (letters) = 9001
$md5  letters
Some prose
iQIzBAEBCAAd
END

while IFS= read -r line; do
    if test_case "above the first entry, this may be a damaged one, and fails the list: $line"; then
        printf '%b\ncbf43926  digits\n' "$line" >list
        fails crcsum -c list
        printed 'digits: OK'
        said 'list: line 1 is not an entry'
    fi
done <<'END'
352441cx  gone
352441cx *gone
352441cx letters
352441c2
352441c2xxgone
letters
letters 352441CX
gone 352441C2
CRC32 (gone) = 352441cx
CRC32 (letters) - 352441c2
Tit\001le
Tit\377le
END

while IFS= read -r text; do
    if test_case "this gets a warning, and fails with --strict or in an SFV: ${text:0:40}"; then
        printf '%b\n' "${text/ENTRY/cbf43926  digits}" >list
        crcsum -c list
        printed 'digits: OK'
        said 'improperly formatted $'
        fails crcsum -c --status --strict list
        printf '%b\n' "${text/ENTRY/digits CBF43926}" >list
        fails crcsum -c --status list
    fi
done <<END
Checksums of release 2\n===\nENTRY
Pr\\0374fsummen (CRC-32)\nENTRY
ENTRY\nMD5 (letters) = $md5\nSHA1 (letters) = $sha1
ENTRY\nSHA1 (letters) = qZk+NkcGgWq6PiVxeFDCbJzQ2J0=
ENTRY\nXXH64 (letters) = 44bc2cf5ad770999
-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nENTRY\n\
-----BEGIN PGP SIGNATURE-----\nComment: a b\n\niQIz+/BA\n=Xy1z\n-----END PGP SIGNATURE-----
END

if test_case 'a signature excuses no damaged entry within it or after it'; then
    printf '%s\n' '-----BEGIN PGP SIGNED MESSAGE-----' 'cbf43926  digits' 3524 >list
    fails crcsum -c --status list
    printf '%s\n' 'cbf43926  digits' '-----BEGIN PGP SIGNATURE-----' '352441cx  letters' >list
    fails crcsum -c --status list
    printf '%s\n' 'cbf43926  digits' '-----END PGP SIGNATURE-----' 3524 >list
    fails crcsum -c --status list
fi

if test_case "another digest's line may lack its line end only if it is whole"; then
    printf 'cbf43926  digits\nSHA1 (letters) = %s' "$sha1" | crcsum -c --status
    printf 'cbf43926  digits\nSHA1 (letters) = %s' "${sha1%?}" | fails crcsum -c --status
fi

if test_case 'a list that a full disk has cut within its last line fails, wherever that is'; then
    for layout in --text --tag; do
        crcsum "$layout" digits letters >whole
        first=$(head -n 1 whole | wc -c)
        size=$(wc -c <whole)
        for ((kept = first + 1; kept < size - 1; kept++)); do
            head -c "$kept" whole | fails crcsum -c --status
            ignore_messages
        done
    done
fi

if test_case 'a comment that holds a line end never becomes an entry by being saved'; then
    printf 'CRC32 (digits) = cbf43926\0; note\n6220C2 *a\0' >list
    crcsum --quiet --update=list digits
    crcsum -c --quiet list
    tr '\0\n' '\n ' <list | grep -c 'note 6220C2'
    printed 1
fi

if test_case "an SFV's comment with a hash never becomes an entry by being saved"; then
    printf '%s\n' 'digits CBF43926' '# total: CBF43926' '# plain words' >list.sfv
    crcsum --quiet --update=list.sfv digits
    crcsum -c --quiet list.sfv
    grep '#' list.sfv
    printed '; # total: CBF43926' '# plain words'
fi

if test_case 'no CR before a line feed is part of a name, however many there are'; then
    printf 'cbf43926  digits\r\r\r\r\n' >list
    crcsum -c --quiet list
fi
