"""Puts an archive through random changes and mishaps, and asserts what --update promises.

Usage: update_model.py default|accept SETTING SEED      in a scratch directory, with crcsum on the PATH

The invariants are numbered as in src/README. Every CRC here is zlib's.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from history import INBOX, MOUNT_POINT, TREE, History


class Setting(NamedTuple):
    list_path: Path
    third_root: Path


SETTINGS = {
    "second disk": Setting(list_path=Path("list"), third_root=Path("../second")),
    "list apart": Setting(list_path=Path("../lists/list"), third_root=Path("second")),
    "SFV": Setting(list_path=Path("list.sfv"), third_root=Path("20240301 second")),
}
LIST, THIRD_ROOT = SETTINGS[sys.argv[2]]
CACHE = LIST.with_name(f".{LIST.name}.crcsum-cache")
IS_SFV = LIST.suffix == ".sfv"

ROUNDS = 12
CHANGES_IN_A_ROUND = 4
DAMAGES_IN_A_ROUND = 10
MOST_SHORT_RUNS = 60
READS_IN_A_SHORT_RUN = range(5, 9)  # enough for the list, the cache and a few files, but not for a batch of sidecars
ELSEWHERE = Path("elsewhere")
COPY = Path("../copy")
UNPLUGGED = Path("../unplugged")
BIGGER_DISK = Path("../media/bigger")
RULES = ["--exclude=*.tmp", "--exclude=./d0/cache", "--may-change=*.xmp"]

Entries = dict[str, str]


@dataclass
class Outcome:
    status: int
    verdicts: list[dict[str, str]]
    messages: str = field(compare=False)
    where: Path = field(compare=False)

    def names(self, kind: str) -> set[str]:
        return {verdict["name"] for verdict in self.verdicts if verdict["verdict"] == kind}


def crc_of(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def parse_entry(line: str) -> tuple[str, str]:
    return (line[:-9], line[-8:].lower()) if IS_SFV else (line[10:], line[:8])


def read_entries(file: Path = LIST) -> Entries:
    return dict(parse_entry(line) for line in file.read_text().splitlines() if line[0] not in "#;")


def read_cache() -> Entries:
    return read_entries(CACHE) if CACHE.exists() else {}


def read_recorded_paths() -> set[Path]:
    return {Path(path) for path in re.findall(r"^[#;] crcsum path=(.*)$", LIST.read_text(), re.MULTILINE)}


def rewind(text: bytes) -> None:
    LIST.write_bytes(text)
    CACHE.unlink(missing_ok=True)


def has_left(folder: Path) -> bool:
    """Whether listed contents have left it. An update of that folder alone takes them as deleted or edited."""
    listed = {Path(name): crc for name, crc in read_entries().items() if folder in Path(name).parents}
    return any(not path.exists() or crc_of(path.read_bytes()) != crc for path, crc in listed.items())


def crcsum(arguments: list[str], faults: dict[str, str], where: Path = Path()) -> Outcome:
    environment = os.environ | {"MOUNTED": MOUNT_POINT} | faults | {"LD_PRELOAD": os.environ["faults"]}
    done = subprocess.run(["crcsum", "--json", *arguments], cwd=where, env=environment, capture_output=True, text=True)
    verdicts = [json.loads(line) | {"list": ""} for line in done.stdout.splitlines()]
    return Outcome(done.returncode, verdicts, done.stderr, where)


def paste_advice(outcome: Outcome, start: Path, emptied: Path | None = None) -> int:
    """Runs each command that the messages suggest. The names of the verdicts are from `start`. Returns how many."""
    reported = {os.path.abspath(start / verdict["name"]) for verdict in outcome.verdicts if verdict["verdict"] != "ok"}
    commands = re.findall(r": (crcsum .*--update=.*)$", outcome.messages, re.MULTILINE)
    text = LIST.read_bytes()
    before = read_entries()
    for command in commands:
        done = subprocess.run(command, shell=True, cwd=outcome.where, capture_output=True, text=True)
        after = read_entries()
        assert done.returncode == 0 and after != before, ("invariant 9", command, done.stderr)
        moved = {line.split(": MOVED to ")[0] for line in done.stdout.splitlines() if ": MOVED to " in line}
        for name, _ in before.items() - after.items():
            is_reported = os.path.abspath(name) in reported or emptied in Path(name).parents
            assert is_reported or (name in moved and before[name] in after.values()), ("invariant 9", command, name)
        LIST.write_bytes(text)
    return len(commands)


class Model:
    def __init__(self, accepts: bool, seed: int) -> None:
        self.accepts = accepts
        self.history = History(seed, THIRD_ROOT)
        self.random = self.history.random
        self.roots = [str(root) for root in self.history.roots]
        LIST.parent.mkdir(exist_ok=True)
        BIGGER_DISK.mkdir(parents=True)
        (ELSEWHERE / ".cache").mkdir(parents=True)
        assert crcsum([f"--update={LIST}", *RULES, *self.roots], {}).status == 0

    def spell(self, path: Path, where: Path) -> str:
        return self.random.choice([os.path.relpath(path, where.resolve()), str(path.absolute())])

    def update(self, faults: dict[str, str], *options: str, parts: tuple[Path, ...] | None = None) -> Outcome:
        """One run, from any directory and with or without a path, and the invariants that hold for every run."""
        text = LIST.read_bytes()
        before = read_entries()
        where = self.random.choice([Path(), TREE, ELSEWHERE])
        if parts is None:
            parts = self.random.choice([(), tuple(self.history.roots)])
        paths = [self.spell(part, where) for part in parts]
        mode = ["--accept"] if self.accepts else []
        outcome = crcsum(["-j1", f"--update={self.spell(LIST, where)}", *mode, *options, *paths], faults, where)
        if outcome.status < 0:
            assert LIST.read_bytes() == text, "invariant 3: an interrupted run has changed the list"
            self.assert_corruption_is_told(outcome)
            return outcome
        assert not CACHE.exists() or "EIO" in faults.get("FAULT", ""), "a finished run has left its cache"
        if "--dry-run" in options:
            assert LIST.read_bytes() == text
            return outcome
        after = read_entries()
        accounted = dict(before)
        arrivals = {verdict["to"] for verdict in outcome.verdicts if "to" in verdict}
        for verdict in outcome.verdicts:
            name, kind = verdict["name"], verdict["verdict"]
            if kind in ("added", "updated"):
                assert after[name] == crc_of(Path(name).read_bytes()), ("invariant 2", verdict)
            if kind == "removed":
                assert name not in after, ("invariant 2", verdict)
            if kind == "moved":
                assert name not in after or name in arrivals | outcome.names("added"), ("invariant 2", verdict)
                assert after[verdict["to"]] == accounted.pop(name), ("invariant 2", verdict)
            if kind in ("updated", "removed"):
                assert self.accepts or name.endswith(".xmp"), ("invariant 5", verdict)
                assert verdict["expected"].lower() == accounted.pop(name), ("invariant 1", verdict)
        assert accounted.items() <= after.items(), ("invariants 1 and 6", accounted, after)
        return outcome

    def assert_corruption_is_told(self, interrupted: Outcome) -> None:
        """It names only damaged files, and each one that it has read under its listed name."""
        failed = interrupted.names("failed")
        assert len(failed) == len(interrupted.verdicts), interrupted
        rotten = {str(path): crc_of(self.history.truth[path]) for path in self.history.rotten()}
        assert failed <= rotten.keys(), ("a sound file has FAILED", interrupted)
        in_place = {name for name, _ in rotten.items() & read_entries().items()}
        assert in_place & read_cache().keys() <= failed, ("corruption goes untold", interrupted)

    def saves_at_random(self) -> dict[str, str]:
        return {"MINUTE_EVERY": str(self.random.randrange(1, 20))}

    def stops_early(self) -> dict[str, str]:
        return {"FAULT": f"read:TERM:{self.random.choice(READS_IN_A_SHORT_RUN)}"}

    def update_in_short_runs(self) -> None:
        """The budget is fixed, however many files fail or have changed."""
        for _ in range(MOST_SHORT_RUNS):
            if self.update(self.saves_at_random() | self.stops_early()).status >= 0:
                return
        raise AssertionError("invariant 3: short runs get no further")

    def update_with_a_read_error(self) -> None:
        victim = self.random.choice(sorted(TREE.glob("d*/[fmw]*[0-9]")))
        outcome = self.update(self.saves_at_random() | {"UNREADABLE": victim.name})
        met_it = victim.is_dir() or any("error" in verdict for verdict in outcome.verdicts)
        removed = [verdict for verdict in outcome.verdicts if verdict["verdict"] == "removed"]
        assert not met_it or (outcome.status == 1 and not removed), (victim, outcome)

    def assert_true_crcs_are_listed(self) -> None:
        entries = read_entries()
        rotten = self.history.rotten()
        lost = {crc_of(self.history.truth[path]) for path in rotten}
        for path, data in self.history.truth.items():
            if path in rotten:
                assert crc_of(data) in entries.values(), ("a good CRC is forgotten", path)
                assert crc_of(path.read_bytes()) not in entries.values(), ("invariant 4", path)
            elif (self.accepts or path.suffix == ".xmp") and entries.get(str(path)) not in lost:
                assert entries[str(path)] == crc_of(data), path
        assert not any(name.endswith(".tmp") or "cache" in name for name in entries), "an exclude is lost"
        if rotten or self.accepts:
            check = crcsum(["-c", self.spell(LIST, ELSEWHERE)], {}, ELSEWHERE)
            assert check.status == (1 if rotten else 0), "invariant 4"

    def true_entries(self) -> Entries:
        return {str(path): crc_of(data) for path, data in self.history.truth.items()}

    def start_afresh(self) -> None:
        """The owner restores what is damaged, and accepts the rest."""
        for path in self.history.rotten():
            self.history.write(path)
        everything = [str(path) for path in [*self.roots, *self.history.truth]]
        assert crcsum([f"--update={LIST}", "--accept", *everything], {}).status == 0
        assert read_entries() == self.true_entries()
        assert self.update({}, parts=(TREE,)).status == 0
        assert crcsum(["-c", *(f"--audit={root}" for root in self.roots), str(LIST)], {}).status == 0
        self.history.settled = self.history.truth.keys() - self.history.anchors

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
            assert (update.status, update.verdicts) == (check.status, []), ("invariant 7", damaged)
            assert LIST.read_bytes() == damaged, "invariant 7"
        LIST.write_bytes(sound)

    def lose_a_file_of_a_copy(self) -> None:
        """The list and the files agree. No way to name the copy's list may reach the originals unasked."""
        shutil.copytree(".", COPY)
        copied_list = Path(shutil.copy(LIST, COPY))
        is_whole = THIRD_ROOT.parts[0] != ".."
        assert crcsum(["-C", str(COPY), "-c", LIST.name], {}).status == (0 if is_whole else 1), "invariant 7"
        assert crcsum(["-C", ".", "-c", str(LIST)], {}).status == 0
        if is_whole:
            (COPY / self.random.choice(sorted(path for path in self.history.truth if not path.suffix))).unlink()
        for where in (Path(), COPY, ELSEWHERE):
            name = os.path.abspath(copied_list)
            assert crcsum(["-c", name], {}, where).status == 1, "invariant 7"
            assert crcsum([f"--update={name}"], {}, where).status == 1, "invariant 5"
            assert where == COPY or crcsum([f"--update={name}", self.spell(TREE, where)], {}, where).status == 1
        if not IS_SFV:
            assert crcsum(["-c", os.path.abspath(LIST)], {}, COPY).status == 1, "invariant 7"
        assert crcsum(["-C", str(COPY), "-c", os.path.abspath(LIST)], {}).status == 1, "invariant 7"
        assert copied_list.read_bytes() == LIST.read_bytes()
        shutil.rmtree(COPY)

    def assert_copy_reads_no_original(self, linked: set[str]) -> None:
        shutil.copytree(".", COPY, symlinks=True)
        copied_list = os.path.abspath(shutil.copy2(LIST, COPY))
        for check in (
            crcsum(["-C", str(COPY), "-c", LIST.name], {}),
            crcsum(["-C", str(COPY), "-c", os.path.abspath(LIST)], {}),
            crcsum(["-c", LIST.name], {}, COPY),
            crcsum(["-c", copied_list], {}),
        ):
            has_read = any(name.endswith(tuple(linked)) for name in check.names("ok"))
            assert check.status == 1 and not has_read, ("invariant 7: a copy has read the originals", linked, check)
        shutil.rmtree(COPY)

    def leave_a_link_for_a_while(self) -> None:
        """The list and the files agree. A file or a folder moves to a bigger disk, and a link takes its name."""
        sound_list = LIST.read_bytes()
        file = self.random.choice(self.history.files_in(TREE) + self.history.files_in(INBOX))
        link = self.random.choice([file, *list(file.parents)[:-1]])
        linked = {str(path) for path in [file, *self.history.files_in(link)]}
        target = link.rename(BIGGER_DISK / link.name)
        link.symlink_to(self.spell(target, link.parent))

        self.assert_copy_reads_no_original(linked)
        outcome = self.update({})
        assert (outcome.status, outcome.verdicts) == (0, []), (link, outcome)
        check = crcsum(["-c", str(LIST)], {})
        assert check.status == 0 and linked <= check.names("ok"), ("the original fails", link, check)
        self.assert_copy_reads_no_original(linked)

        link.unlink()
        target.rename(link)
        rewind(sound_list)

    def copy_off(self, files: list[Path], count: int) -> list[Path]:
        chosen = self.random.sample(files, count)
        return [Path(shutil.copy2(path, self.history.fresh_path(path.name, TREE))) for path in chosen]

    def unmount_above_a_path_for_a_while(self) -> None:
        """The list and the files agree. The disk goes after all its files are copied off, or another takes over."""
        history = self.history
        sound_list = LIST.read_bytes()
        disk, root = history.outer_disk, history.root_on_disk
        files = history.files_in(root)
        held = {str(path): crc_of(history.truth[path]) for path in files}
        successor = self.random.choice(["nothing", "mount point", "another disk"])
        is_swapped = successor == "another disk"
        copies = self.copy_off(files, self.random.randrange(len(files) // 2 + 1) if is_swapped else len(files))
        disk.rename(UNPLUGGED)
        if successor == "mount point":
            disk.mkdir()
        elif is_swapped:
            namesake = self.random.choice(files)
            namesake.parent.mkdir(parents=True)
            namesake.touch()
            if history.truth[namesake]:
                history.fill(namesake)

        for _ in range(2):  # the second run has only what the first has recorded
            outcome = self.update({} if is_swapped else {"MOUNTED": ""}, parts=())
            assert held.items() <= read_entries().items(), ("invariant 8", successor, outcome)
            assert root in read_recorded_paths(), ("invariant 8: the path is dropped", successor)
            assert outcome.status == 1, ("an absent disk has passed", successor)
        assert paste_advice(outcome, Path(), root) > 0

        if disk.exists():
            shutil.rmtree(disk)
        UNPLUGGED.rename(disk)
        assert self.update({}).status == 0, "the disk is back"
        for path in copies:
            path.unlink()
        rewind(sound_list)

    def insert_and_renumber(self) -> None:
        """The list and the files agree, and do so again after one update."""
        paths = self.random.sample(self.history.unique_files(), self.random.randrange(2, 5))
        self.history.renumber(paths)
        self.history.write(paths[0])
        outcome = self.update({})
        assert outcome.status == 0 and read_entries() == self.true_entries(), (paths, outcome)
        assert outcome.names("moved") == set(map(str, paths)) and outcome.names("added") == {str(paths[0])}, outcome

    def empty_a_place_for_a_while(self) -> None:
        """The list and the files agree. Some are copied off a disk, which then goes, and one is put in its place."""
        history = self.history
        sound_list = LIST.read_bytes()
        place = self.random.choice(history.small_places)
        files = history.files_in(place)
        own = [path for path in files if place == history.inner_disk or history.inner_disk not in path.parents]
        copies = self.copy_off(own, self.random.randrange(len(own) + 1))
        place.rename(UNPLUGGED)
        stray = self.random.choice(history.files_in(TREE))
        has_stray = self.random.randrange(2)
        if has_stray:
            place.mkdir()
            stray.rename(place / "stray")

        unmounted = {"MOUNTED": ""} if history.inner_disk in (place, place / MOUNT_POINT) else {}
        if not has_stray and self.random.randrange(2):
            self.update(unmounted, parts=(TREE,))
        elif not self.accepts:
            self.update(unmounted, parts=(TREE, own[0]))
        outcome = self.update(unmounted, parts=())
        is_guarded = place == history.inner_disk or 2 * len(copies) <= len(files)
        held = files if is_guarded else [path for path in files if path not in own]
        assert {str(path) for path in held} <= read_entries().keys(), ("invariant 8", place, copies)
        assert outcome.status == 1 or not held, ("an absent disk has passed", place)
        assert paste_advice(outcome, Path(), place) > 0 or not held

        if has_stray:
            (place / "stray").rename(stray)
            place.rmdir()
        UNPLUGGED.rename(place)
        assert not is_guarded or self.update({}).status == 0, "the disk is back"
        for path in copies:
            path.unlink()
        rewind(sound_list)

    def update_folder_by_folder(self) -> None:
        folders = sorted(path for path in TREE.glob("**") if path != TREE)
        for folder in self.random.sample(folders, 3):
            if not has_left(folder) and not self.history.has_twin_of_rotten_file(folder):
                self.update({}, parts=(folder,))
        self.update({})
        self.assert_true_crcs_are_listed()

    def move_on_after_an_interruption(self, whole_run: Outcome) -> None:
        self.update(self.stops_early())
        for name in sorted(read_cache().keys() - read_entries().keys()):
            self.history.move(Path(name))
        assert self.update({}).status == whole_run.status, "invariant 3, with moves in between"
        self.assert_true_crcs_are_listed()

    def play_round(self, number: int) -> None:
        edits_a_batch = number % 7 == 1
        if edits_a_batch:
            self.history.add_sidecars()
        self.start_afresh()
        self.damage_the_list()
        self.lose_a_file_of_a_copy()
        self.leave_a_link_for_a_while()
        self.empty_a_place_for_a_while()
        self.unmount_above_a_path_for_a_while()
        self.insert_and_renumber()
        self.history.litter()
        self.history.change_sidecars(edits_all=edits_a_batch)
        for _ in range(CHANGES_IN_A_ROUND):
            self.history.change()
        if number % 7 == 3:
            self.history.move_everything()
        old_list = LIST.read_bytes()

        check = crcsum(["-c", self.spell(LIST, ELSEWHERE)], {}, ELSEWHERE)
        paste_advice(check, ELSEWHERE)
        dry_run = self.update({}, "--dry-run")
        whole_run = self.update({})
        assert dry_run == whole_run
        new_list = LIST.read_bytes()
        self.assert_true_crcs_are_listed()
        assert paste_advice(whole_run, Path()) > 0 or whole_run.status == 0
        assert self.update({}).status == whole_run.status
        assert LIST.read_bytes() == new_list, "invariant 4"

        rewind(old_list)
        saving_run = self.update(self.saves_at_random())
        assert sorted(map(str, saving_run.verdicts)) == sorted(map(str, whole_run.verdicts))
        assert LIST.read_bytes() == new_list, "invariant 3, with saves"

        rewind(old_list)
        self.update_in_short_runs()
        assert LIST.read_bytes() == new_list, "invariant 3, with interruptions"

        rewind(old_list)
        self.update_with_a_read_error()

        rewind(old_list)
        self.update(self.saves_at_random() | {"FAULT": f"any:EIO:{self.random.randrange(1, 60)}"})

        rewind(old_list)
        self.update_folder_by_folder()

        rewind(old_list)
        self.move_on_after_an_interruption(whole_run)


def main() -> None:
    os.mkdir("archive")
    os.chdir("archive")
    model = Model(sys.argv[1] == "accept", int(sys.argv[3]))
    for number in range(ROUNDS):
        model.play_round(number)
    print(f"{ROUNDS} rounds")


main()
