#!/usr/bin/env python3
"""crcsum on data that is not cached, on the disk that holds $TMPDIR, beside cksum and disk-limit.c.

Usage: disk.py CRCSUM DISK_LIMIT      with cksum in $PEERS/bin

Contestants take turns. Each figure is the median, over the rounds, of a ratio within the round.
"""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 9
FAST_DISK = 1.5e9  # bytes a second; below this the page cache is not what limits a run


def cost(command: str, files: list[Path]) -> tuple[float, float]:
    """The seconds that pass and the seconds of CPU, with the files out of the cache."""
    for file in files:
        with file.open() as opened:
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def fill() -> None:
    rng = random.Random(1)
    block = rng.randbytes(1 << 24)
    with open("big", "wb") as big:
        big.writelines([block] * 64)
    Path("photos").mkdir()
    for i in range(200):
        Path(f"photos/{i}").write_bytes(block[: rng.randrange(2 << 20, 8 << 20)])
    os.sync()


def measure(crcsum: str, probe: str, cksum: str) -> list[str]:
    short = []
    for ours, operands, floor in (
        ("big", "big", 0.8), ("--no-cache big", "big", 0.8), ("-j1 big", "big", 0.5),
        ("-r photos", "photos/*", 0.75), ("--no-cache -r photos", "photos/*", 0.75),
    ):  # fmt: skip
        files = list(Path().glob(operands))
        commands = (f"{crcsum} {ours}", f"{probe} 8 {operands}", f"{cksum} {operands}")
        rounds = [[cost(command, files) for command in commands] for _ in range(ROUNDS)]
        rate = sum(file.stat().st_size for file in files) / statistics.median(limit[0] for _, limit, _ in rounds)
        of_limit = statistics.median(limit[0] / mine[0] for mine, limit, _ in rounds)
        over_peer = statistics.median(peer[0] / mine[0] for mine, _, peer in rounds)
        cpu = statistics.median(mine[1] / peer[1] for mine, _, peer in rounds)
        print(f"{ours:21} {of_limit:4.2f} of the limit, {rate / 1e9:.1f} GB/s (floor {floor});"
              f" {over_peer:4.2f} times cksum, with {cpu:4.2f} of its CPU (ceiling 0.6)")
        if of_limit < floor or (cpu > 0.6 and rate > FAST_DISK):
            short.append(ours)
    return short


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    crcsum, probe = (str(Path(name).resolve(strict=True)) for name in sys.argv[1:])
    cksum = os.path.join(os.environ.get("PEERS") or "/usr", "bin/cksum")
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as scratch:
        os.chdir(scratch)
        fill()
        short = measure(crcsum, probe, cksum)
    print("these fall short: " + "; ".join(short) if short else "all ratios hold")
    sys.exit(bool(short))


main()
