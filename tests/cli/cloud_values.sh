#!/usr/bin/env bash
# The values that Amazon S3 gives for an object, as recorded by LocalStack.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:-.}/tests/cli/harness.sh"

# It was uploaded in three parts, of at most 5,242,881 bytes.
make_object() {
    head -c 10485772 /dev/zero | tr '\0' a >object
}

if test_case "the crc64-nvme of a whole object is S3's"; then
    make_object
    crcsum -a crc64-nvme --base64 object
    printed 'ZMNX55lZurA=  object'
fi

if test_case "the composites of crc32 and crc32c are S3's"; then
    make_object
    crcsum -a crc32 --part-size=5242881 object
    crcsum -a crc32c --part-size=5242881 object
    printed '5FRUiw==-3  object' 'XF5+4A==-3  object'
fi

# These are zlib's, for parts of 5 MiB.
if test_case 'a composite without its count passes beside the word COMPOSITE, and only there'; then
    count_to 2000000 >object
    text='{"ChecksumCRC32": "wOUXyw==", "ChecksumType": "COMPOSITE"}'
    crcsum -q --expect="$text" object
    said 'the part size is 5 MiB'
    crcsum -q --expect="$text" --part-size=5M object
    fails crcsum --status --expect="${text/COMPOSITE/FULL_OBJECT}" object
    fails crcsum --status --expect="$text" --part-size=6M object
    echo >>object
    fails crcsum --status --expect="$text" object
fi
