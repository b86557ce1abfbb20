"""Files, read as people save them and written whole or not at all."""

import fcntl
import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mupq.base.errors import TooLarge

MIB = 1 << 20
PRIVATE, SHARED, PROGRAM = 0o600, 0o666, 0o777  # modes, before the umask
DRAFT_PREFIX = ".draft-"
PIECE_BYTES = 1 << 16


def read_at_most(path: Path, most_bytes: int) -> bytes:
    """In pieces, because one read would allocate all that it may get."""
    data = bytearray()
    with naming(path), path.open("rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > most_bytes
        while not is_too_large and (piece := file.read(PIECE_BYTES)):
            data += piece
            is_too_large = len(data) > most_bytes
    if is_too_large:
        raise TooLarge(f"{path} is too large: such a file has at most {most_bytes // MIB} MiB")
    return bytes(data)


def text_of(data: bytes, errors: str = "strict") -> str:
    """If strict, it raises UnicodeDecodeError for what is not text."""
    return data.decode(json.detect_encoding(data), errors)


def lines_of(data: bytes) -> list[str]:
    """Those that are not blank, without the space around them."""
    return [line.strip() for line in text_of(data).splitlines() if line.strip()]


def read_lines(path: Path, most_bytes: int = 64 * MIB) -> list[str]:
    return lines_of(read_at_most(path, most_bytes))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """An error meanwhile is about that file, whichever draft or folder it came from."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def _fill(file: BinaryIO, data: bytes, mode: int) -> None:
    file.write(data)
    file.flush()
    if mode == PRIVATE:  # a secret key cannot be made again
        os.fsync(file.fileno())


@contextmanager
def draft(folder: Path, data: bytes, mode: int = SHARED) -> Iterator[Path]:
    """A complete file under a hidden name, to be moved to its real one."""
    path = folder / f"{DRAFT_PREFIX}{uuid.uuid4().hex}"
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            _fill(file, data, mode)
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


@contextmanager
def unnamed(folder: Path, data: bytes, mode: int) -> Iterator[Callable[[Path], None]]:
    """A complete file with no name, and the call that gives it one."""
    with os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode), "wb") as file:
        _fill(file, data, mode)
        number = file.fileno()  # as src_dir_fd it only makes Python call linkat, which follows
        yield lambda name: os.link(f"/proc/self/fd/{number}", name, src_dir_fd=number)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Against other runs of sigm4. NFS cannot lock a folder, and there the runs may race."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def write_whole(path: Path, data: bytes, mode: int = SHARED) -> None:
    with naming(path), draft(path.parent, data, mode) as finished:
        finished.replace(path)
