"""The file that is the virtual board's flash. The emulator changes it in place.

After the flash come the option bytes, of which all ones stand for those of a new chip.
A flash may hold any bytes, so they cannot tell its file from a backup or a padded firmware of the
same size. A last line after them can, and only a file that has it is changed without --force.
"""

import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from mupq.base.errors import Failure, PowerCut, UsageError
from mupq.base.files import locked, write_whole
from mupq.base.outputs import IRREPLACEABLE, Outputs
from mupq.model.images import ERASED, Image, flash_holding
from mupq.model.platforms import KIB, Platform

NEW_OPTIONS = ERASED * 64  # as many as machine/machine.h has
TO_ADOPT = "--force makes it a flash file, with all that it holds"


def _last_line(platform: Platform) -> bytes:
    return f"\nsigm4 flash file 2, of the {platform.chip}\n".encode()


def is_flash_file(platform: Platform, path: Path) -> bool:
    size, last_line = platform.flash_kib * KIB, _last_line(platform)
    is_as_long = path.is_file() and path.stat().st_size == size + len(NEW_OPTIONS + last_line)
    return is_as_long and path.read_bytes().endswith(last_line)


def _flash(platform: Platform, images: Sequence[Image], under: Image | None = None) -> bytes:
    return flash_holding(platform, images, under).ljust(platform.flash_kib * KIB, ERASED)


@contextmanager
def temporary(platform: Platform, images: Sequence[Image]) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile(prefix="sigm4-") as file:
        file.write(_flash(platform, images) + NEW_OPTIONS)
        file.flush()
        yield Path(file.name)


@contextmanager
def _on_a_copy(platform: Platform, path: Path) -> Iterator[Path]:
    """A run whose changes are lost has not done what was asked, so it neither passes nor is cut."""
    content = path.read_bytes()
    lost = f"the run changed the flash, but {path} is a plain copy and stays as it was: {TO_ADOPT}"
    with temporary(platform, [Image(path, [(platform.flash_origin, content)])]) as copy:
        try:
            yield copy
        except Failure as ending:
            if copy.read_bytes() == content + NEW_OPTIONS:
                raise
            kind = UsageError if isinstance(ending, PowerCut) else Failure
            raise kind(f"{ending}; {lost}") from None
        if copy.read_bytes() != content + NEW_OPTIONS:
            raise UsageError(lost)


@contextmanager
def _in_place(
    platform: Platform, images: Sequence[Image], path: Path, holds_a_flash: bool, is_as_it_is: bool
) -> Iterator[Path]:
    with ExitStack() as locks:
        try:
            locks.enter_context(locked(path, waits=False))
            before = path.read_bytes() if holds_a_flash else b""
            size = platform.flash_kib * KIB
            held = Image(path, [(platform.flash_origin, before[:size])]) if before else None
            content = before[:size] if is_as_it_is else _flash(platform, images, held)
            content += before[size:] or NEW_OPTIONS + _last_line(platform)
            if content != before:
                write_whole(path.resolve(), content, stat.S_IMODE(path.stat().st_mode))
                locks.enter_context(locked(path, waits=False))  # it is another file now
        except BlockingIOError:
            raise UsageError(f"{path} is the flash of another run, which has not ended") from None
        yield path


def kept(
    platform: Platform,
    images: Sequence[Image],
    path: Path,
    force: bool = False,
    may_be_blank: bool = False,
) -> AbstractContextManager[Path]:
    """The images are written over what the file holds. A new one starts erased. Unless it
    `may_be_blank`, it must be able to start the chip."""
    size = platform.flash_kib * KIB
    output = Outputs(True, (x.path for x in images)).claim(path.absolute(), IRREPLACEABLE)
    if output.is_stream:
        raise UsageError(f"{path} cannot keep a flash: it is no ordinary file of its own")
    if (images or may_be_blank) and not (path.exists() and path.stat().st_size):
        flash = _flash(platform, images) if images else ERASED * size
        output.write(flash + NEW_OPTIONS + _last_line(platform))
    is_ours, is_plain = is_flash_file(platform, path), path.stat().st_size == size
    if is_ours or (force and (is_plain or images)):
        return _in_place(platform, images, path, is_ours or is_plain, may_be_blank and not images)
    if not is_plain:
        other = f"{path} is no flash file of the {platform.chip}, nor a copy of its {size:,} bytes"
        raise UsageError(f"{other}; --force overwrites it" if images else other)
    if images or may_be_blank:
        raise UsageError(f"{path} may be any file of its size, so it stays as it is: {TO_ADOPT}")
    return _on_a_copy(platform, path)
