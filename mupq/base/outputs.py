"""The one rule for everything that a command writes.

An output replaces a file that is wholly of its own kind, anything else only if forced, and never an
input. A link is followed, a FIFO or a device is written to, and "-" is stdout.
"""

import os
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from mupq.base.errors import UsageError
from mupq.base.files import (
    MIB,
    PRIVATE,
    SHARED,
    draft,
    locked,
    naming,
    read_at_most,
    text_of,
    write_whole,
)

STDOUT = Path("-")
MOST_TEXT_BYTES = 64 * MIB


@dataclass(frozen=True)
class Kind:
    """`recognises` must account for every byte of the file. It may say no as a reader does, with a
    ValueError or a UsageError."""

    name: str
    recognises: Callable[[Path], bool]
    mode: int = SHARED

    def includes(self, path: Path) -> bool:
        try:
            return self.recognises(path)
        except (ValueError, UsageError):
            return False

    def or_exactly(self, data: bytes) -> "Kind":
        """For bytes that no reader can tell from others, but that are known to be dispensable."""

        def recognises(path: Path) -> bool:
            is_same = path.stat().st_size == len(data) and path.read_bytes() == data
            return is_same or self.recognises(path)

        return replace(self, recognises=recognises)


IRREPLACEABLE = Kind("", lambda _: False)


def whole_text(path: Path) -> str:
    return text_of(read_at_most(path, MOST_TEXT_BYTES), "replace")


def same_words(one: str, other: str) -> bool:
    return "".join(one.split()) == "".join(other.split())


def text_kind(name: str, pattern: str) -> Kind:
    """The kind of file whose whole text fits the pattern."""
    return Kind(name, lambda path: bool(re.fullmatch(pattern, whole_text(path))))


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind
    force: bool
    stdout: BinaryIO | None = None

    def __str__(self) -> str:
        return "stdout" if self.stdout else str(self.path)

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(self.path))

    @property
    def is_stream(self) -> bool:
        return self.stdout is not None or (self.path.exists() and not self.path.is_file())

    def check(self) -> None:
        if self.is_stream or self.force or not self.path.exists():
            return
        refusal = f"{self.path} exists; --force overwrites the file"
        if self.kind.mode == PRIVATE:  # a key that is lost cannot be made again
            raise UsageError(refusal)
        if self.path.stat().st_size and not self.kind.includes(self.path):
            if self.kind is not IRREPLACEABLE:
                refusal += f", which is not known to be an unedited {self.kind.name}"
            raise UsageError(refusal)

    def remove(self) -> None:
        self.check()
        if not self.is_stream:
            self.target.unlink(missing_ok=True)

    def write(self, data: bytes) -> None:
        """A file appears whole or not at all."""
        with naming(self.path):
            if self.stdout:
                self.stdout.write(data)
                self.stdout.flush()
            elif self.is_stream:
                self.path.write_bytes(data)
            elif self.kind.mode == PRIVATE:
                write_together({self: data})
            else:
                self.check()  # again, since the work may have taken hours
                self.target.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self.target, data, self.kind.mode)


def _is_stdout(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path == STDOUT or os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


class Outputs:
    """Those of one command. It claims each before it starts to work, so a refusal costs nothing."""

    def __init__(self, force: bool, inputs: Iterable[Path | None] = ()) -> None:
        self.force = force
        self.inputs = [path for path in inputs if path and path.exists()]
        self.claimed: set[Path] = set()

    def _refuse_an_input(self, path: Path) -> None:
        target = Path(os.path.realpath(path))
        for source in self.inputs if path.is_file() else ():
            if path.samefile(source) or target.is_relative_to(source.resolve()):
                raise UsageError(f"{path} is an input too: name another output")

    def claim(self, path: Path, kind: Kind, makes_folders: bool = False) -> Output:
        """Once stdout is claimed, all else that the command prints goes to stderr."""
        target = path if path == STDOUT else Path(os.path.realpath(path))
        if target in self.claimed and (path == STDOUT or not path.is_char_device()):
            raise UsageError(f"{path} is named for two outputs")
        self.claimed.add(target)
        if path != STDOUT:
            self._refuse_an_input(path)
        if path == STDOUT and sys.__stdout__ is None:
            raise UsageError("stdout is closed, so the output would be lost")
        if _is_stdout(path):
            stream, sys.stdout = sys.stdout.buffer, sys.stderr
            return Output(path, kind, self.force, stream)
        if path.is_dir():
            raise UsageError(f"{path} cannot be written: it is a folder")
        if not (makes_folders or path.exists() or target.parent.is_dir()):
            raise UsageError(f"{path} cannot be written: No such file or directory")
        if target.is_symlink():
            raise UsageError(f"{path} cannot be written: its links form a loop")
        output = Output(path, kind, self.force)
        output.check()
        return output


@contextmanager
def _undisturbed() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def write_together(contents: Mapping[Output, bytes]) -> None:
    """For a secret key and then what can be made from it again. Even if the process is killed, the
    first file is there, old or new, and never is a new one of them beside an old one."""
    files = [output for output in contents if not output.is_stream]
    with ExitStack() as stack:
        for folder in sorted({output.target.parent for output in files}):
            stack.enter_context(locked(folder))
        stack.enter_context(_undisturbed())
        drafts = {}
        for output in files:
            output.check()
            with naming(output.path):
                drafted = draft(output.target.parent, contents[output], output.kind.mode)
                drafts[output] = stack.enter_context(drafted)
        for output in files[1:]:
            output.remove()
        for output, finished in drafts.items():
            with naming(output.path):
                finished.replace(output.target)
    for output in contents.keys() - set(files):
        output.write(contents[output])
