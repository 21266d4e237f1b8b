"""Puts a tree through random changes and mishaps, and asserts what --update promises.

Usage: update_model.py default|accept SEED      in a scratch directory, with crcsum on the PATH

The invariants are numbered as in src/README. Every CRC here is zlib's.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

ROUNDS = 20
CHANGES_IN_A_ROUND = 4
DAMAGES_IN_A_ROUND = 10
MOST_SHORT_RUNS = 60
READS_OF_THE_LIST = 6
SECOND = 10**9
QUARTER_HOUR = 900 * SECOND
LIST = Path("list")
TREE = Path("tree")
ELSEWHERE = Path("elsewhere")
COPY = Path("copy")
EXCLUDES = ["--exclude=*.tmp", "--exclude=./d0/cache"]

Entries = dict[str, str]


class Outcome(NamedTuple):
    status: int
    verdicts: list[dict[str, str]]


def crc_of(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def read_entries() -> Entries:
    lines = LIST.read_text().splitlines() if LIST.exists() else []
    return {line[10:]: line[:8] for line in lines if not line.startswith("#")}


def read_provisional_names() -> set[str]:
    lines = LIST.read_text().splitlines()
    return {line[10:] for stamp, line in zip(lines, lines[1:]) if "provisional" in stamp}


def crcsum(arguments: list[str], faults: dict[str, str], where: Path = Path()) -> Outcome:
    environment = os.environ | faults | {"LD_PRELOAD": os.environ["faults"]}
    done = subprocess.run(["crcsum", "--json", *arguments], cwd=where, env=environment, capture_output=True)
    return Outcome(done.returncode, [json.loads(line) | {"list": ""} for line in done.stdout.splitlines()])


class History:
    """The tree, and what its owner believes it to hold."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.serial = 0
        self.truth: dict[Path, bytes] = {}
        self.settled: set[Path] = set()  # listed with their true contents when the round began
        for _ in range(8):
            self.create()

    def fresh_path(self, name: str = "") -> Path:
        self.serial += 1
        folder = TREE / f"d{self.random.randrange(3)}" / (f"m{self.serial}" if name else "")
        folder.mkdir(parents=True, exist_ok=True)
        return folder / (name or f"f{self.random.randrange(100)}-{self.serial}")

    def write(self, path: Path) -> None:
        """All files have one size, and each version a time of its own with a fraction."""
        self.serial += 1
        self.truth[path] = b"%08d" % self.serial
        path.write_bytes(self.truth[path])
        os.utime(path, ns=(0, (10**9 + 100_000 * self.serial) * SECOND + 1_234_567 * self.serial % SECOND))

    def create(self) -> None:
        self.write(self.fresh_path())

    def delete(self, path: Path) -> None:
        path.unlink()
        del self.truth[path]

    def move(self, path: Path) -> Path:
        target = path.rename(self.fresh_path(self.random.choice([path.name, ""])))
        self.truth[target] = self.truth.pop(path)
        return target

    def copy(self, path: Path) -> None:
        target = self.fresh_path(path.name)
        shutil.copy2(path, target)
        self.truth[target] = self.truth[path]

    def shift(self, path: Path) -> None:
        steps = self.random.choice([-104, -4, -1, 1, 22, 68, 104])
        os.utime(path, ns=(0, path.stat().st_mtime_ns + steps * QUARTER_HOUR))

    def rot(self, path: Path) -> None:
        """The damaged file may also be copied beforehand, and moved and shifted afterwards."""
        if self.random.randrange(3) == 0:
            self.copy(path)
        time = path.stat().st_mtime_ns
        path.write_bytes(b"X" + self.truth[path][1:])
        os.utime(path, ns=(0, time))
        if self.random.randrange(2):
            path = self.move(path)
        if self.random.randrange(2):
            self.shift(path)

    def change(self) -> None:
        if len(self.settled) < 4 or self.random.randrange(4) == 0:
            self.create()
            return
        path = self.random.choice(sorted(self.settled))
        self.settled.remove(path)
        self.random.choice([self.write, self.delete, self.move, self.copy, self.shift, self.rot])(path)

    def move_everything(self) -> None:
        """New files of the same size come first in the walk."""
        self.serial += 1
        for old in sorted(self.truth):
            new = old.with_name(f"w{self.serial}") / old.name
            new.parent.mkdir(exist_ok=True)
            self.truth[old.rename(new)] = self.truth.pop(old)
        for number in range(6):
            self.write(TREE / f"a{self.serial}-{number}")

    def litter(self) -> None:
        """The list excludes these, so they are no part of the truth."""
        (TREE / "d0/cache").mkdir(parents=True, exist_ok=True)
        for path in (self.fresh_path().with_suffix(".tmp"), TREE / f"d0/cache/{self.serial}"):
            path.write_bytes(b"%08d" % self.serial)

    def has_left(self, folder: Path) -> bool:
        """Whether a listed file has gone from there. An update of that folder alone takes it as deleted."""
        return any(folder in Path(name).parents and not Path(name).exists() for name in read_entries())

    def has_twin_of_rotten_file(self, folder: Path) -> bool:
        """An update of that folder alone takes the twin for the file, which it does not see."""
        rotten = self.rotten()
        lost = {self.truth[path] for path in rotten}
        return any(folder in path.parents and path not in rotten and data in lost for path, data in self.truth.items())

    def rotten(self) -> set[Path]:
        return {path for path, data in self.truth.items() if path.read_bytes() != data}


class Model:
    def __init__(self, accepts: bool, seed: int) -> None:
        self.accepts = accepts
        self.history = History(seed)
        self.random = self.history.random
        ELSEWHERE.mkdir()
        assert crcsum([f"--update={LIST}", *EXCLUDES, str(TREE)], {}).status == 0

    def spell(self, path: Path, where: Path) -> str:
        return self.random.choice([os.path.relpath(path, where), str(path.absolute())])

    def update(self, faults: dict[str, str], *options: str, part: Path | None = None) -> Outcome:
        """One run, from any directory and with or without a path, and the invariants that hold for every run."""
        before = read_entries()
        provisional = read_provisional_names()
        where = self.random.choice([Path(), TREE, ELSEWHERE])
        paths = [self.spell(part or TREE, where)] if part or self.random.randrange(2) else []
        mode = ["--accept"] if self.accepts else []
        outcome = crcsum(["-j1", f"--update={self.spell(LIST, where)}", *mode, *options, *paths], faults, where)
        after = read_entries()
        if "--dry-run" in options:
            assert after == before
            return outcome
        accounted = dict(before)
        for verdict in outcome.verdicts:
            name, kind = verdict["name"], verdict["verdict"]
            if kind in ("added", "updated"):
                assert after[name] == crc_of(Path(name).read_bytes()), ("invariant 2", verdict)
            if kind in ("removed", "moved"):
                assert name not in after, ("invariant 2", verdict)
            if kind == "moved":
                assert name not in provisional, ("it has never had a verdict", verdict)
                assert after[verdict["to"]] == accounted.pop(name), ("invariant 2", verdict)
            if kind in ("updated", "removed"):
                assert self.accepts, ("invariant 5", verdict)
                assert verdict["expected"] == accounted.pop(name), ("invariant 1", verdict)
        for name in (provisional & accounted.keys()) - after.keys():
            assert accounted.pop(name) in after.values(), ("invariant 1", name)
        assert accounted.items() <= after.items(), ("invariants 1 and 6", accounted, after)
        return outcome

    def saves_at_random(self) -> dict[str, str]:
        return {"MINUTE_EVERY": str(self.random.randrange(1, 20))}

    def update_in_short_runs(self) -> None:
        """Each run may read the list, the files that always fail, and a few more."""
        reads = READS_OF_THE_LIST + 2 + self.failing_reads()
        for _ in range(MOST_SHORT_RUNS):
            faults = self.saves_at_random() | {"FAULT": f"read:TERM:{reads + self.random.randrange(3)}"}
            if self.update(faults).status >= 0:
                return
        raise AssertionError("invariant 3: short runs get no further")

    def failing_reads(self) -> int:
        listed = read_entries()
        now = {path: crc_of(path.read_bytes()) for path in self.history.truth}
        changed = {path for path, crc in now.items() if listed.get(str(path), crc) != crc}
        return len(self.history.rotten() | (set() if self.accepts else changed))

    def update_with_a_read_error(self) -> None:
        victim = self.random.choice(sorted(TREE.glob("d*/[fmw]*[0-9]")))
        outcome = self.update(self.saves_at_random() | {"UNREADABLE": victim.name})
        met_it = victim.is_dir() or any("error" in verdict for verdict in outcome.verdicts)
        removed = [verdict for verdict in outcome.verdicts if verdict["verdict"] == "removed"]
        assert not met_it or (outcome.status == 1 and not removed), (victim, outcome)

    def assert_true_crcs_are_listed(self) -> None:
        entries = read_entries()
        rotten = self.history.rotten()
        for path, data in self.history.truth.items():
            if path in rotten:
                assert crc_of(data) in entries.values(), ("a good CRC is forgotten", path)
                assert crc_of(path.read_bytes()) not in entries.values(), ("invariant 4", path)
            elif self.accepts:
                assert entries[str(path)] == crc_of(data), path
        assert not any(name.endswith(".tmp") or "cache" in name for name in entries), "an exclude is lost"
        if rotten or self.accepts:
            check = crcsum(["-c", self.spell(LIST, ELSEWHERE)], {}, ELSEWHERE)
            assert check.status == (1 if rotten else 0), "invariant 4"

    def start_afresh(self) -> None:
        """The owner restores what is damaged, and accepts the rest."""
        for path in self.history.rotten():
            self.history.write(path)
        everything = [str(path) for path in [TREE, *self.history.truth]]
        assert crcsum([f"--update={LIST}", "--accept", *everything], {}).status == 0
        assert read_entries() == {str(path): crc_of(data) for path, data in self.history.truth.items()}
        assert self.update({}, part=TREE).status == 0
        assert crcsum(["-c", f"--audit={TREE}", str(LIST)], {}).status == 0
        self.history.settled = set(self.history.truth)

    def damage(self, text: bytes) -> bytes:
        start = self.random.randrange(len(text))
        end = min(start + self.random.choice([1, 40, 512]), len(text))
        lines = text.splitlines(keepends=True)
        del lines[self.random.randrange(len(lines))]
        flipped = bytes([text[start] ^ 1 << self.random.randrange(8)])
        erased = self.random.choice([b"\0", b"\xff", b"#", b""]) * (end - start)
        return self.random.choice(
            [text[:start] + flipped + text[start + 1:], text[:start] + erased + text[end:], b"".join(lines)]
        )

    def damage_the_list(self) -> None:
        """The list and the tree agree. Whatever passes afterwards must have verified every entry."""
        sound = LIST.read_bytes()
        wanted = crcsum(["-c", str(LIST)], {})
        for _ in range(DAMAGES_IN_A_ROUND):
            damaged = self.damage(sound)
            LIST.write_bytes(damaged)
            check = crcsum(["-c", str(LIST)], {})
            assert check.status == 1 or check == wanted, ("invariant 7", damaged)
            update = crcsum([f"--update={LIST}", "--accept", str(TREE)], {})
            assert update == (check.status, []) and LIST.read_bytes() == damaged, ("invariant 7", damaged)
        LIST.write_bytes(sound)

    def lose_a_file_of_a_copy(self) -> None:
        """The list and the tree agree. No way to name the copy's list may reach the originals unasked."""
        shutil.copytree(TREE, COPY / TREE)
        shutil.copy(LIST, COPY)
        assert crcsum(["-c", str(LIST)], {}, COPY).status == 0
        (COPY / self.random.choice(sorted(self.history.truth))).unlink()
        for where in (Path(), COPY, ELSEWHERE):
            name = self.spell(COPY / LIST, where)
            assert crcsum(["-c", name], {}, where).status == 1, "invariant 7"
            assert crcsum([f"--update={name}"], {}, where).status == 1, "invariant 5"
            assert where == COPY or crcsum([f"--update={name}", self.spell(TREE, where)], {}, where).status == 1
        assert crcsum(["-c", self.spell(LIST, COPY)], {}, COPY).status == 1, "invariant 7"
        assert (COPY / LIST).read_bytes() == LIST.read_bytes()
        shutil.rmtree(COPY)

    def update_folder_by_folder(self) -> None:
        folders = sorted(path for path in TREE.glob("**") if path != TREE)
        for folder in self.random.sample(folders, 3):
            if not self.history.has_left(folder) and not self.history.has_twin_of_rotten_file(folder):
                self.update({}, part=folder)
        self.update({})
        self.assert_true_crcs_are_listed()

    def move_on_after_an_interruption(self, whole_run: Outcome) -> None:
        settled = read_entries()
        self.update({"FAULT": f"read:TERM:{READS_OF_THE_LIST + self.random.randrange(4)}"})
        for name in sorted(read_entries().keys() - settled.keys()):
            self.history.move(Path(name))
        assert self.update({}).status == whole_run.status, "invariant 3, with moves in between"
        self.assert_true_crcs_are_listed()

    def play_round(self, number: int) -> None:
        self.start_afresh()
        self.damage_the_list()
        self.lose_a_file_of_a_copy()
        self.history.litter()
        for _ in range(CHANGES_IN_A_ROUND):
            self.history.change()
        if number % 7 == 3:
            self.history.move_everything()
        old_list = LIST.read_bytes()

        dry_run = self.update({}, "--dry-run")
        whole_run = self.update({})
        assert dry_run == whole_run
        new_list = LIST.read_bytes()
        self.assert_true_crcs_are_listed()
        assert self.update({}).status == whole_run.status
        assert LIST.read_bytes() == new_list, "invariant 4"

        LIST.write_bytes(old_list)
        saving_run = self.update(self.saves_at_random())
        assert sorted(map(str, saving_run.verdicts)) == sorted(map(str, whole_run.verdicts))
        assert LIST.read_bytes() == new_list, "invariant 3, with saves"

        LIST.write_bytes(old_list)
        self.update_in_short_runs()
        assert LIST.read_bytes() == new_list, "invariant 3, with interruptions"

        LIST.write_bytes(old_list)
        self.update_with_a_read_error()

        LIST.write_bytes(old_list)
        self.update(self.saves_at_random() | {"FAULT": f"any:EIO:{self.random.randrange(1, 60)}"})

        LIST.write_bytes(old_list)
        self.update_folder_by_folder()

        LIST.write_bytes(old_list)
        self.move_on_after_an_interruption(whole_run)


def main() -> None:
    model = Model(sys.argv[1] == "accept", int(sys.argv[2]))
    for number in range(ROUNDS):
        model.play_round(number)
    print(f"{ROUNDS} rounds")


main()
