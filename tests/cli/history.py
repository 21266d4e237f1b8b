"""An archive on several disks, the random changes that befall it, and what its owner believes it to hold.

Its paths start from the working directory. Their names look like the values of a list.
"""

import os
import random
import shutil
from collections import Counter
from pathlib import Path

SECOND = 10**9
QUARTER_HOUR = 900 * SECOND
TREE = Path("20240131 tree")
INBOX = Path("93357803 1 inbox")
MOUNT_POINT = "disk"
SIDECARS_IN_A_BATCH = 10


class History:
    def __init__(self, seed: int, third_root: Path) -> None:
        self.random = random.Random(seed)
        self.serial = 0
        self.truth: dict[Path, bytes] = {}
        self.settled: set[Path] = set()  # listed with their true contents when the round began
        self.inner_disk = third_root / MOUNT_POINT  # mounted within a root
        self.outer_disk = third_root.parent / "usb" / MOUNT_POINT  # mounted above one
        self.root_on_disk = self.outer_disk / "old"
        self.roots = [TREE, INBOX, third_root, self.root_on_disk]
        self.small_places = [INBOX, third_root, self.inner_disk, self.root_on_disk]
        # These never change, so that no place is emptied by chance.
        self.anchors = {place / "anchor cbf43926" for place in self.small_places}
        for path in sorted(self.anchors):
            path.parent.mkdir(parents=True, exist_ok=True)
            self.write(path)
        empty = self.root_on_disk / "empty"
        empty.touch()
        self.truth[empty] = b""
        self.anchors.add(empty)
        for _ in range(16):
            self.create()

    def fresh_path(self, name: str = "", place: Path | None = None) -> Path:
        self.serial += 1
        place = place or self.random.choice([TREE] * 6 + self.small_places)
        folder = place / f"d{self.random.randrange(3)}" / (f"m{self.serial}" if name else "")
        folder.mkdir(parents=True, exist_ok=True)
        return folder / (name or f"f{self.random.randrange(100)} {self.serial:08}")

    def files_in(self, place: Path) -> list[Path]:
        return sorted(path for path in self.truth if place in path.parents)

    def write(self, path: Path) -> None:
        self.truth[path] = self.fill(path)

    def fill(self, path: Path) -> bytes:
        """All files have one size, and each version a time of its own with a fraction."""
        self.serial += 1
        data = b"%08d" % self.serial
        path.write_bytes(data)
        os.utime(path, ns=(0, (10**9 + 100_000 * self.serial) * SECOND + 1_234_567 * self.serial % SECOND))
        return data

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
            old, path = path, self.move(path)
            if self.random.randrange(2):
                self.write(old)
        if self.random.randrange(2):
            self.shift(path)

    def take_settled(self, count: int) -> list[Path]:
        paths = self.random.sample(sorted(self.settled), count)
        self.settled -= set(paths)
        return paths

    def renumber(self, paths: list[Path]) -> Path:
        """Each file takes the next one's name. The last gets a new name, which is returned."""
        names = [*paths, self.fresh_path()]
        for old, new in reversed(list(zip(names, names[1:]))):
            self.truth[old.rename(new)] = self.truth.pop(old)
        return names[-1]

    def rename_along(self, path: Path) -> None:
        """The first name stays free, or goes to the last file, or to a new one."""
        last = self.renumber([path, *self.take_settled(2)])
        ending = self.random.choice(["free", "ring", "insertion"])
        if ending == "ring":
            self.truth[last.rename(path)] = self.truth.pop(last)
        elif ending == "insertion":
            self.write(path)

    def unique_files(self) -> list[Path]:
        """Those that are settled and have no twin."""
        counts = Counter(self.truth.values())
        return sorted(path for path in self.settled if counts[self.truth[path]] == 1)

    def add_sidecars(self) -> None:
        for _ in range(SIDECARS_IN_A_BATCH):
            self.write(self.fresh_path().with_suffix(".xmp"))

    def change_sidecars(self, edits_all: bool) -> None:
        """The list lets these change."""
        for path in sorted(self.settled):
            if path.suffix == ".xmp" and (edits_all or self.random.randrange(2)):
                self.settled.remove(path)
                (self.write if edits_all else self.random.choice([self.write, self.delete]))(path)
        self.write(self.fresh_path().with_suffix(".xmp"))

    def change(self) -> None:
        if len(self.settled) < 4 or self.random.randrange(4) == 0:
            self.create()
            return
        [path] = self.take_settled(1)
        changes = [self.write, self.delete, self.move, self.copy, self.shift, self.rot, self.rename_along]
        self.random.choice(changes)(path)

    def move_everything(self) -> None:
        """New files of the same size come first in the walk."""
        self.serial += 1
        for old in self.files_in(TREE):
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

    def has_twin_of_rotten_file(self, folder: Path) -> bool:
        """An update of that folder alone takes the twin for the file, which it does not see."""
        rotten = self.rotten()
        lost = {self.truth[path] for path in rotten}
        return any(folder in path.parents and path not in rotten and data in lost for path, data in self.truth.items())

    def rotten(self) -> set[Path]:
        return {path for path, data in self.truth.items() if path.read_bytes() != data}
