#!/bin/sh
# Names the CPU and the peers' versions, then runs kernel-bench. PEERS is the peers' prefix.
#
# Usage: kernels.sh [KERNEL]
set -eu
prefix=${PEERS:-/usr}

sed -n '/^$/q; /^model/p; /^cpu family/p' /proc/cpuinfo 2>/dev/null || uname -m
for library in libisal libdeflate zlib-ng; do
    version=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion $library 2>/dev/null) ||
        version='of unknown version'
    echo "$library $version"
done
version=$(cat "$prefix"/conda-meta/libcrc32c-*.json 2>/dev/null |
    sed -n 's/^ *"version": "\(.*\)".*/\1/p')
echo "google/crc32c ${version:-of unknown version}"
echo "zlib $(pkg-config --modversion zlib 2>/dev/null || echo of unknown version)"
exec tests/bench/kernel-bench "$prefix" "$@"
