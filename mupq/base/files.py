"""Files, read as people save them and written whole or not at all."""

import fcntl
import hashlib
import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from mupq.base.errors import BadValue, TooLarge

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


def as_text(data: bytes, errors: str = "strict") -> TextIO:
    """From UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and with any line ends."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors)


def text_of(data: bytes, errors: str = "strict") -> str:
    """If strict, it raises UnicodeDecodeError for what is not text."""
    return as_text(data, errors).read()


def read_text(path: Path, most_bytes: int) -> str:
    try:
        return text_of(read_at_most(path, most_bytes))
    except UnicodeDecodeError:
        raise BadValue(f"{path} is not a text file in UTF-8 or UTF-16") from None


def read_lines(path: Path, most_bytes: int = 64 * MIB) -> list[str]:
    """Those that are not blank, without the space around them."""
    return [line.strip() for line in read_text(path, most_bytes).splitlines() if line.strip()]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """An error meanwhile is about that file, whichever draft or folder it came from."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


@contextmanager
def draft(folder: Path, data: bytes, mode: int = SHARED) -> Iterator[Path]:
    """A complete file under a hidden name, to be moved to its real one."""
    path = folder / f"{DRAFT_PREFIX}{uuid.uuid4().hex}"
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            if mode == PRIVATE:  # a secret key cannot be made again
                os.fsync(file.fileno())
        yield path
    finally:
        path.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, mode: int = SHARED) -> None:
    with naming(path), draft(path.parent, data, mode) as finished:
        finished.replace(path)


@contextmanager
def locked(path: Path, waits: bool = True) -> Iterator[None]:
    """Keeps other runs of sigm4 from a file or a folder. If one has it, and this one is not to
    wait, it raises BlockingIOError."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    with ExitStack() as stack:
        stack.callback(os.close, descriptor)
        with naming(path):
            fcntl.flock(descriptor, fcntl.LOCK_EX if waits else fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Closing does not unlock while a child that another thread is starting has a copy.
        stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        yield


def digest_of_sources(files: Iterable[Path]) -> str:
    """Whatever their names, their order and their line ends."""
    texts = (file.read_bytes() for file in files if file.is_file())
    digests = sorted(hashlib.sha256(text.replace(b"\r\n", b"\n")).digest() for text in texts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:12]
