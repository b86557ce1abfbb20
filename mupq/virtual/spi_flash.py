"""The SPI flash on the virtual board, and the file that has its cells and then a last line.

As with the chip's own flash, only a file that has that line is changed without --force.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import MIB
from mupq.base.outputs import IRREPLACEABLE, Outputs
from mupq.model.images import ERASED, Image
from mupq.virtual import flash_file

SIZE = 2 * MIB  # as in parts/nor_flash.h
LAST_LINE = b"\nsigm4 SPI flash file 1, of a W25Q16\n"


@dataclass(frozen=True)
class Load:
    path: Path
    offset: int
    data: bytes

    @property
    def end(self) -> int:
        return self.offset + len(self.data)


@dataclass(frozen=True)
class SpiFlash:
    file: Path | None = None  # in which it is kept
    loads: Sequence[Load] = ()
    bus: str = "SPI1"
    select: str = "PA4"

    def __post_init__(self) -> None:
        ordered = sorted(self.loads, key=lambda load: load.offset)
        for first, second in pairwise(ordered):
            if second.offset < first.end:
                place = f"0x{second.offset:06X} of the SPI flash"
                raise UsageError(f"{first.path} and {second.path} both load {place}")
        if ordered and (last := ordered[-1]).end > SIZE:
            raise UsageError(
                f"{last.path} does not fit at 0x{last.offset:06X} in the SPI flash's {SIZE:,} bytes"
            )

    def _content(self, before: bytes = b"") -> bytes:
        content = bytearray(before or ERASED * SIZE + LAST_LINE)
        for load in self.loads:
            content[load.offset : load.end] = load.data
        return bytes(content)

    def content(self) -> bytes:
        """For runs that leave its file as it is."""
        if self.file and self.file.stat() and not flash_file.ends_with(self.file, SIZE, LAST_LINE):
            raise UsageError(
                f"{self.file} is no SPI flash file: --spi-load puts its bytes on the chip"
            )
        return self._content(self.file.read_bytes() if self.file else b"")

    def cells(
        self, images: Sequence[Image], flash: Path | None, force: bool
    ) -> AbstractContextManager[Path]:
        """It refuses at once, and writes only when it is entered. `flash` is the chip's file."""
        inputs = [*(image.path for image in images), *(load.path for load in self.loads)]
        outputs, path = Outputs(True, inputs), self.file
        if flash:
            outputs.claim(flash.absolute(), IRREPLACEABLE)
        if path is None:
            return flash_file.holding(self._content())
        output = outputs.claim(path.absolute(), IRREPLACEABLE)
        if output.is_stream:
            raise UsageError(f"{path} cannot keep a flash: it is no ordinary file of its own")
        is_ours = flash_file.ends_with(path, SIZE, LAST_LINE)
        if not (is_ours or force) and path.exists() and path.stat().st_size:
            raise UsageError(
                f"{path} is no SPI flash file: --spi-load puts its bytes on the chip, and --force "
                "overwrites it"
            )
        return flash_file.in_place(
            path, lambda: self._content(path.read_bytes() if is_ours else b"")
        )
