"""The file that is the virtual board's flash. The emulator changes it in place."""

import fcntl
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import write_whole
from mupq.model.images import ERASED, Image, flash_holding
from mupq.model.platforms import KIB, Platform


@contextmanager
def temporary(platform: Platform, images: Sequence[Image]) -> Iterator[Path]:
    content = flash_holding(platform, images).ljust(platform.flash_kib * KIB, ERASED)
    with tempfile.NamedTemporaryFile(prefix="sigm4-") as file:
        file.write(content)
        file.flush()
        yield Path(file.name)


@contextmanager
def kept(platform: Platform, images: Sequence[Image], path: Path) -> Iterator[Path]:
    """The images are written over what the file holds. A new one starts erased."""
    size = platform.flash_kib * KIB
    if images and not path.exists():
        write_whole(path, flash_holding(platform, images).ljust(size, ERASED))
    if path.stat().st_size != size or not path.is_file():
        raise UsageError(f"{path} is no flash of the {platform.chip}, which is {size:,} bytes")
    with path.open("r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{path} is the flash of another run, which has not ended") from None
        try:
            content = flash_holding(
                platform, images, Image(path, [(platform.flash_origin, file.read())])
            )
            file.seek(0)
            file.write(content)
            file.flush()
            yield path
        finally:  # closing would not do, while a child that another thread starts has a copy
            fcntl.flock(file, fcntl.LOCK_UN)
