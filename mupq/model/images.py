"""Files that say what a chip's flash holds: ELF, Intel HEX and plain binaries."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from intelhex import IntelHex, IntelHexError

from mupq.base.elf import Program
from mupq.base.errors import UsageError
from mupq.base.files import MIB, lines_of, read_at_most
from mupq.model.platforms import KIB, Platform

ERASED = b"\xff"
MOST_BYTES = 8 * MIB
END_RECORD = ":00000001FF"


@dataclass(frozen=True)
class Image:
    path: Path
    pieces: Sequence[tuple[int, bytes]]  # addresses and bytes
    program: Program | None = None


def elf_image(path: Path) -> Image:
    program = Program(path)
    return Image(path, program.loaded(), program)


def hex_image(path: Path) -> Image:
    try:
        lines = [line.upper() for line in lines_of(read_at_most(path, MOST_BYTES))]
        records = IntelHex(io.StringIO("\n".join(lines)))
    except (IntelHexError, ValueError) as error:
        raise UsageError(f"{path} is not an Intel HEX file, or is damaged: {error}") from None
    if END_RECORD not in lines:
        raise UsageError(f"{path} is truncated: it has no end record")
    if lines.index(END_RECORD) != len(lines) - 1:
        raise UsageError(f"{path} goes on after its end record")
    return Image(path, [(x, records.gets(x, end - x)) for x, end in records.segments()])


def read_image(path: Path, address: int | None, platform: Platform) -> Image:
    """By the name's ending. A binary goes to `address`, or else to the start of the flash."""
    ending = path.suffix.lower()
    if ending == ".bin":
        data = read_at_most(path, MOST_BYTES)
        if data.startswith(b"\x7fELF"):
            raise UsageError(f"{path} is an ELF file, and not the binary that its name says")
        start = platform.flash_origin if address is None else address
        image = Image(path, [(start, data)] if data else [])
    elif address is not None:
        raise UsageError(f"{path} cannot be given an address: only a .bin file has none of its own")
    else:
        image = hex_image(path) if ending in (".hex", ".ihex") else elf_image(path)
    if not image.pieces and not image.program:
        raise UsageError(f"{path} is empty")
    return image


def _check_overlaps(images: Sequence[Image]) -> None:
    pieces = sorted((start, data, n) for n, x in enumerate(images) for start, data in x.pieces)
    reach, owner = 0, 0
    for start, data, number in pieces:
        if start < reach and number != owner:
            raise UsageError(
                f"{images[owner].path} and {images[number].path} both load 0x{start:08X}"
            )
        reach, owner = max((reach, owner), (start + len(data), number))


def flash_holding(platform: Platform, images: Sequence[Image], under: Image | None = None) -> bytes:
    """The flash up to the last byte that is loaded. It must be able to start that chip."""
    origin, size, flash = platform.flash_origin, platform.flash_kib * KIB, bytearray()
    layers = [under, *images] if under else images
    for image in layers:
        for address, data in image.pieces:
            start = address - origin
            if not 0 <= start <= size - len(data):
                outside = address if start < 0 else max(address, origin + size)
                raise UsageError(
                    f"{image.path} loads 0x{outside:08X}, outside the {platform.chip}'s flash"
                )
            flash += ERASED * (start + len(data) - len(flash))
            flash[start : start + len(data)] = data
    _check_overlaps(images)
    reset = int.from_bytes(flash[4:8], "little")
    if not (reset & 1 and (0 <= reset - origin < size or reset < size)):
        names = " with ".join(str(image.path) for image in layers)
        raise UsageError(f"{names} has no vector table at 0x{origin:08X}")
    return bytes(flash)
