#!/usr/bin/env python3
"""What the last release did still works, and what it wrote is still read.

Seeded combinations of options run under both programs. Where the release takes a command line,
the status and the standard output must be the same. So must the entries of its kept lists after
each of a series of updates. Messages may differ.

The release is built from the git history. Without that history the status is 77, for skipped.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

RELEASE = "ab88a24b2f888e8624554ded56cc6983e22cf502"
TOP = Path(__file__).resolve().parents[2]
SKIPPED_STATUS = 77
RANDOM_RUNS = 1500
DIGITS = b"123456789"
OLD_TIME = 1577923200

FILES = {
    "digits": DIGITS,
    "empty": b"",
    "big": bytes(range(251)) * 20000,
    "keys": b"foo\r\n{a}b\n\nlast",
    "video [CBF43926].mkv": DIGITS,
    "image": DIGITS + bytes.fromhex("2639f4cb"),
    "frames": b"01030000000ac5cd\n11 03 00 6b 00 03 76 87 # x\n",
    "pieces": b"9be3e0a3:4  a\n131da070:5  b\n",
    "names": b"digits\0empty\0",
    "plain": b"cbf43926  digits\n00000001  empty\n352441c2  gone\njunk\n",
    "tree/a b": b"one",
    "tree/sub/caf\u00e9": b"two",
    "tree/new\nline": b"three",
    "tree/list.sfv": b"; x\r\nA B 7A6C86F1\r\n",
}
ALGORITHMS: list[list[str]] = [
    [],
    ["-a", "crc32c"],
    ["--algorithm=xmodem"],
    ["-a", "crc64-nvme"],
    ["-a", "width=5 poly=5"],
]
FORMS = ["--tag", "--sfv", "--cksum", "--base64", "-b", "-z", "--with-size", "--part-size=1M"]
OPTIONS = [
    *FORMS,
    *("--raw", "--no-names", "--json", "--endian=little", "--tee", "-t"),
    *("-r", "-rL", "--exclude=sub", "--slice=1/2", "--only=digits"),
    *("-j3", "-kportable", "--no-cache", "-acrc32,modbus"),
    *("--offset=2", "--length=3", "--length=-2", "--swap=2"),
    *("--quiet", "--status", "--strict", "-w", "--ignore-missing", "--no-progress", "--debug"),
]
MODES: list[list[str]] = [
    [],
    ["digits", "empty", "gone", "big"],
    ["tree"],
    ["-", "digits"],
    ["--files0-from=names"],
    ["-C", "tree", "a b"],
    ["--string=abc", "--hex=31 32"],
    ["--lines", "keys"],
    ["--keyslot", "keys"],
    ["--combine", "pieces"],
    ["--expect=4waSgw==", "digits", "empty"],
    ["--check-embedded", "video [CBF43926].mkv", "digits"],
    ["--check-trailer", "image", "digits"],
    ["--hex-lines", "frames"],
    ["-c", "plain"],
    ["--check", "tree/list.sfv"],
    ["-c", "--audit=tree/sub", "plain"],
    ["-rc", "tree"],
    ["--list-algorithms"],
]
UPDATES: list[list[str]] = [
    ["--add-only", "--dry-run"],
    ["--add-only", "copy"],
    [],
    ["--accept", "copy/digits"],
    ["--accept"],
]


class Outcome(NamedTuple):
    status: int
    output: bytes


class Comparison(NamedTuple):
    title: str
    released: Outcome
    current: Outcome


REFUSED = Outcome(1, b"")


def has_history() -> bool:
    if not shutil.which("git"):
        return False
    lookup = subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=TOP, stderr=subprocess.DEVNULL)
    return lookup.returncode == 0


def build_release(place: Path) -> Path:
    place.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=TOP)
    subprocess.run(["tar", "-x"], cwd=place, input=archive, check=True)
    # Neither its speed nor its kernels show in the output.
    options = ["--quiet", "--disable-dependency-tracking", "--disable-vector-kernels", "CFLAGS=-O0"]
    for command in ["autoreconf", "--install"], ["./configure", *options], ["make", "crcsum"]:
        subprocess.run(command, cwd=place, stdout=subprocess.DEVNULL, check=True)
    return place / "crcsum"


def enter_files(place: Path) -> None:
    for name, data in FILES.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(data)
    os.chdir(place)


def run(program: Path, arguments: list[str], given: bytes = DIGITS) -> Outcome:
    done = subprocess.run([program, *arguments], input=given, capture_output=True, timeout=60)
    return Outcome(done.returncode, done.stdout)


def trials(released: Path, seed: int) -> Iterator[tuple[list[str], bytes]]:
    """Arguments with their standard input: random ones, then checks of the release's lists."""
    chance = random.Random(seed)
    for _ in range(RANDOM_RUNS):
        algorithm = chance.choice(ALGORITHMS + [[]])  # the default, twice as often
        options = chance.sample(OPTIONS, chance.randrange(3))
        yield [*algorithm, *options, *chance.choice(MODES)], DIGITS
    yield ["--identify", "--hex-lines", "frames"], b""
    operands = ["-r", "digits", "empty", "big", "tree/sub", "tree/a b"]
    for algorithm in ALGORITHMS:
        for form in ["--text", *FORMS]:
            written = run(released, [*algorithm, form, *operands]).output
            yield ["-c", "--strict"], written
            yield ["-c", "--strict", *algorithm, "--part-size=1M"], written


def compare_commands(released: Path, current: Path, seed: int) -> Iterator[Comparison]:
    for arguments, given in trials(released, seed):
        wanted = run(released, arguments, given)
        if wanted != REFUSED:
            yield Comparison(f"{arguments} < {given!r}", wanted, run(current, arguments, given))


def make_copy() -> None:
    Path("kept").unlink(missing_ok=True)
    if Path("copy").exists():
        shutil.rmtree("copy")
    shutil.copytree("tree", "copy")
    shutil.copy("digits", "copy")
    shutil.copy("big", "copy")
    for path in Path("copy").rglob("*"):
        os.utime(path, (OLD_TIME, OLD_TIME))


def change_copy() -> None:
    Path("copy/digits").write_bytes(DIGITS + b"\n")
    Path("copy/a b").unlink()
    Path("copy/big").rename("copy/sub/big")
    shutil.copy("keys", "copy")


def kept_entries() -> Outcome:
    lines = Path("kept").read_bytes().replace(b"\0", b"\n").splitlines(keepends=True)
    return Outcome(0, b"".join(line for line in lines if not line.startswith((b"#", b";"))))


def history(released: Path, program: Path, options: list[str]) -> Iterator[tuple[str, Outcome]]:
    """What the program makes of the release's kept list, before and after ordinary changes."""
    make_copy()
    if run(released, ["--update=kept", *options, "copy"]) == REFUSED:
        return
    yield "the first check", run(program, ["-c", "kept"])
    yield "the first update", run(program, ["--update=kept", "--add-only", "copy"])
    change_copy()
    yield "the check of the changes", run(program, ["-c", "kept"])
    for update in UPDATES:
        yield f"the update {update}", run(program, ["--update=kept", *update])
        yield f"the entries after {update}", kept_entries()
        yield f"the check after {update}", run(program, ["-c", "kept"])


def compare_updates(released: Path, current: Path) -> Iterator[Comparison]:
    for options in [*ALGORITHMS, *([form] for form in FORMS)]:
        wanted = dict(history(released, released, options))
        for step, outcome in history(released, current, options):
            yield Comparison(f"a list made with {options}: {step}", wanted[step], outcome)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crcsum", type=Path)
    parser.add_argument("--released", type=Path, help="a release that is built already")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if not arguments.released and not has_history():
        print(f"skipped: there is no git history with the release {RELEASE[:7]}")
        return SKIPPED_STATUS

    current = arguments.crcsum.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        released = (arguments.released or build_release(Path(scratch, "release"))).resolve()
        enter_files(Path(scratch, "work"))
        commands = list(compare_commands(released, current, arguments.seed))
        updates = list(compare_updates(released, current))
    if not commands or not updates:
        sys.exit("the release has refused everything")

    failures = [each for each in commands + updates if each.current != each.released]
    for failure in failures:
        print(f"FAIL {failure.title}")
        print(f"  released: {failure.released!r:.300}")
        print(f"  current:  {failure.current!r:.300}")
    print(f"{len(commands + updates) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
