"""The file that is the virtual board's flash. The emulator changes it in place.

After the flash come the option bytes, of which all ones stand for those of a new chip.
A flash may hold any bytes, so they cannot tell its file from a backup or a padded firmware of the
same size. A last line after them can, and only a file that has it is changed without --force.
"""

import stat
import tempfile
from collections.abc import Callable, Iterator, Sequence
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


def ends_with(path: Path, size: int, last_line: bytes) -> bool:
    """Whether it has that many bytes, and then that line."""
    is_as_long = path.is_file() and path.stat().st_size == size + len(last_line)
    return is_as_long and path.read_bytes().endswith(last_line)


def is_flash_file(platform: Platform, path: Path) -> bool:
    return ends_with(path, platform.flash_kib * KIB + len(NEW_OPTIONS), _last_line(platform))


def _flash(platform: Platform, images: Sequence[Image], under: Image | None = None) -> bytes:
    return flash_holding(platform, images, under).ljust(platform.flash_kib * KIB, ERASED)


@contextmanager
def holding(content: bytes) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile(prefix="sigm4-") as file:
        file.write(content)
        file.flush()
        yield Path(file.name)


def content(platform: Platform, *layers: Sequence[Image], path: Path | None = None) -> bytes:
    """With the option bytes. Each layer lies over those before it, and all over what the file
    holds, which is only read."""
    size, before = platform.flash_kib * KIB, b""
    if path and not (is_flash_file(platform, path) or path.stat().st_size == size):
        raise UsageError(_is_neither(platform, path))
    if path:
        before = path.read_bytes()
    held = Image(path, [(platform.flash_origin, before[:size])]) if path else None
    for images in layers:
        flash = _flash(platform, images, held)
        held = Image(images[0].path, [(platform.flash_origin, flash)]) if images else held
    return flash + (before[size:][: len(NEW_OPTIONS)] or NEW_OPTIONS)


def _is_neither(platform: Platform, path: Path) -> str:
    size = platform.flash_kib * KIB
    return f"{path} is no flash file of the {platform.chip}, nor a copy of its {size:,} bytes"


def temporary(platform: Platform, images: Sequence[Image]) -> AbstractContextManager[Path]:
    return holding(content(platform, images))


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


def _loaded(
    platform: Platform, images: Sequence[Image], path: Path, holds_a_flash: bool, is_as_it_is: bool
) -> bytes:
    before = path.read_bytes() if holds_a_flash else b""
    size = platform.flash_kib * KIB
    held = Image(path, [(platform.flash_origin, before[:size])]) if before else None
    flash = before[:size] if is_as_it_is else _flash(platform, images, held)
    return flash + (before[size:] or NEW_OPTIONS + _last_line(platform))


@contextmanager
def in_place(path: Path, first_content: Callable[[], bytes]) -> Iterator[Path]:
    """Keeps other runs from the file, and then gives it what this one starts with."""
    with ExitStack() as locks:
        try:
            if not path.exists():
                path.touch()
            locks.enter_context(locked(path, waits=False))
            content = first_content()
            if path.stat().st_size != len(content) or path.read_bytes() != content:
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
        holds_a_flash, is_as_it_is = is_ours or is_plain, may_be_blank and not images
        return in_place(path, lambda: _loaded(platform, images, path, holds_a_flash, is_as_it_is))
    if not is_plain:
        other = _is_neither(platform, path)
        raise UsageError(f"{other}; --force overwrites it" if images else other)
    if images or may_be_blank:
        raise UsageError(f"{path} may be any file of its size, so it stays as it is: {TO_ADOPT}")
    return _on_a_copy(platform, path)
