"""An archive on several disks, the random changes that befall it, and what its owner believes it to hold.

Its paths start from the working directory. Their names look like the values of a list.
"""

import os
import random
import shutil
from pathlib import Path

SECOND = 10**9
QUARTER_HOUR = 900 * SECOND
TREE = Path("20240131 tree")
INBOX = Path("93357803 1 inbox")
MOUNT_POINT = "disk"


class History:
    def __init__(self, seed: int, third_root: Path) -> None:
        self.random = random.Random(seed)
        self.serial = 0
        self.truth: dict[Path, bytes] = {}
        self.settled: set[Path] = set()  # listed with their true contents when the round began
        self.roots = [TREE, INBOX, third_root]
        self.disk = third_root / MOUNT_POINT
        self.small_places = [INBOX, third_root, self.disk]
        # These never change, so that no place is emptied by chance.
        self.anchors = {place / "anchor cbf43926" for place in self.small_places}
        self.disk.mkdir(parents=True)
        INBOX.mkdir()
        for path in sorted(self.anchors):
            self.write(path)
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
            old, path = path, self.move(path)
            if self.random.randrange(2):
                self.write(old)
        if self.random.randrange(2):
            self.shift(path)

    def rename_along(self, path: Path) -> None:
        """Each file takes the next one's name. The last gets a new name, or that of the first."""
        others = self.random.sample(sorted(self.settled), 2)
        self.settled -= set(others)
        names = [path, *others, self.fresh_path()]
        steps = list(zip(names, names[1:]))[::-1]
        for old, new in steps + self.random.choice([[], [(names[-1], path)]]):
            self.truth[old.rename(new)] = self.truth.pop(old)

    def change_sidecars(self) -> None:
        """The list lets these change."""
        for path in sorted(self.settled):
            if path.suffix == ".xmp" and self.random.randrange(2):
                self.settled.remove(path)
                self.random.choice([self.write, self.delete])(path)
        self.write(self.fresh_path().with_suffix(".xmp"))

    def change(self) -> None:
        if len(self.settled) < 4 or self.random.randrange(4) == 0:
            self.create()
            return
        path = self.random.choice(sorted(self.settled))
        self.settled.remove(path)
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
