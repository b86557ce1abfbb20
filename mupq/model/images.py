"""What firmware files put into a chip's flash."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.base.elf import Program
from mupq.base.errors import UsageError
from mupq.model.firmware_files import MCUBOOT_MAGIC, RECORDS, Form, Piece, read_firmware
from mupq.model.platforms import KIB, Platform

ERASED = b"\xff"


@dataclass(frozen=True)
class Image:
    path: Path
    pieces: Sequence[Piece]
    program: Program | None = None


def elf_image(path: Path, data: bytes | None = None) -> Image:
    program = Program(path, data)
    return Image(path, program.loaded(), program)


def read_image(path: Path, address: int | None, platform: Platform) -> Image:
    """A binary goes to `address`, or else to the start of the flash."""
    firmware = read_firmware(path)
    if firmware.form in (Form.ELF, *RECORDS) and address is not None:
        raise UsageError(f"{path} cannot be given an address: {firmware.form} has its own")
    if firmware.form in RECORDS:
        return Image(path, firmware.pieces)
    ((_, data),) = firmware.pieces
    if firmware.form is Form.ELF:
        return elf_image(path, data)
    if address is None and data.startswith(MCUBOOT_MAGIC):
        raise UsageError(
            f"{path} is an MCUboot image: give a bootloader too, and the address of the image's "
            f"slot, as in {path}@0x{platform.flash_origin + 128 * KIB:08X}"
        )
    return Image(path, [(platform.flash_origin if address is None else address, data)])


def program_at(images: Sequence[Image], pc: int, lr: int) -> Program | None:
    """The one that holds the address, or else the one that holds its caller."""

    def holds(image: Image, address: int) -> bool:
        return any(0 <= address - start < len(data) for start, data in image.pieces)

    likeliest = max(images, key=lambda x: (holds(x, pc), holds(x, lr)), default=None)
    return likeliest.program if likeliest else None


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
