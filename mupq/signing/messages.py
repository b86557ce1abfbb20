"""The message of sign and verify: a file, a pipe or stdin, read once and in constant memory."""

import os
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

from tqdm import tqdm

from mupq.base.errors import UsageError
from mupq.base.files import MIB, naming

STDIN = "-"
PIECE_BYTES = MIB  # some milliseconds of hashing, after which a signal is handled
SECONDS_BEFORE_A_BAR = 0.5


@dataclass(frozen=True)
class Message:
    argument: str  # on the command line

    def __str__(self) -> str:
        return "stdin" if self.argument == STDIN else str(self.path)

    @property
    def path(self) -> Path:
        return Path("/dev/stdin" if self.argument == STDIN else self.argument)

    def signature_path(self, named: Path | None, option: str) -> Path:
        if named is None and self.path.parent in map(Path, ("/dev", "/dev/fd", "/proc/self/fd")):
            raise UsageError(f"{self} gives the signature no name: use {option}")
        return named or Path(f"{self.path}.sig")

    def refuse_to_share(self, *others: Path) -> None:
        """What another input takes from a pipe would be missing from the message."""
        for other in others:
            if other.exists() and not other.is_file() and other.samefile(self.path):
                raise UsageError(f"{other} and the message cannot both come from one stream")

    @contextmanager
    def opened(self) -> Iterator[FileIO]:
        if self.argument == STDIN and sys.__stdin__ is None:
            raise UsageError("stdin is closed, so there is no message")
        if self.path.is_dir():
            raise UsageError(f"{self} is a folder")
        with FileIO(os.dup(0) if self.argument == STDIN else self.path) as file:
            yield file

    def feed(self, file: FileIO, *updates: Callable[[bytes], None]) -> None:
        before = os.fstat(file.fileno())
        is_regular = stat.S_ISREG(before.st_mode)
        total = before.st_size - file.tell() if is_regular else None
        bar = tqdm(
            total=total,
            unit="B",
            unit_scale=True,
            leave=False,
            disable=None,
            delay=SECONDS_BEFORE_A_BAR,
        )
        with naming(Path(str(self))), bar:
            # The wait is for a stream that does not block, whose pause is not its end.
            while select.select([file], [], []) and (piece := file.read(PIECE_BYTES)) != b"":
                for update in updates:
                    update(piece or b"")
                bar.update(len(piece or b""))
        after = os.fstat(file.fileno())
        has_changed = before.st_size != after.st_size or before.st_mtime_ns != after.st_mtime_ns
        if is_regular and has_changed:
            raise UsageError(f"{self} changed while it was being read")
