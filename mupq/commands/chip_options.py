"""The options of `run` and `board`: a virtual chip, its firmware and what is wired to it."""

import os
import re
import socket
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import read_at_most
from mupq.commands import options, output_options
from mupq.model.images import Image, read_image
from mupq.model.platforms import DEFAULT, Platform, platforms
from mupq.virtual import spi_flash
from mupq.virtual.board import CONSOLES, RNG_FAULTS, VirtualBoard
from mupq.virtual.flash_file import is_flash_file
from mupq.virtual.spi_flash import Load, SpiFlash

LOOPBACK = "127.0.0.1"


def _spi_wires(text: str) -> dict[str, str]:
    wires = re.fullmatch(r"(?P<bus>SPI[1-3]),(?P<select>P[A-I](1[0-5]|[0-9]))", text.upper())
    if not wires:
        raise ArgumentTypeError(
            f"{text[:40]!r} is not one of SPI1 to SPI3 and a pin, as SPI2,PB12 is"
        )
    return wires.groupdict()


def add_chip(parser: ArgumentParser) -> None:
    add, chip = parser.add_argument, platforms()[DEFAULT]
    parser.epilog = (
        "Firmware that uses a part of the chip that is not modelled is stopped, with that part's "
        "name. docs/running-firmware.md lists what is modelled."
    )
    add(
        "firmware",
        metavar="IMAGE",
        nargs="*",
        help="an ELF, Intel HEX or S-record file, or a binary as FILE[@ADDRESS] "
        f"(default: 0x{chip.flash_origin:08X})",
    )
    options.add_seed(parser)
    options.add_ram(
        parser, f"of SRAM (default: the chip's, which for the {chip.chip} is {chip.sram_kib})"
    )
    add(
        "--console",
        type=str.upper,
        choices=CONSOLES,
        help="the one port that the line is on (default: all)",
    )
    add("--rng-fault", choices=RNG_FAULTS, default="none", help="a hardware error to show")
    meaning = "put this file's bytes on the SPI flash, at 0 or that offset; may be repeated"
    add("--spi-load", metavar="FILE[@OFFSET]", action="append", default=[], help=meaning)
    meaning = f"the SPI flash's bus and select pin (default: {SpiFlash.bus},{SpiFlash.select})"
    add("--spi-wires", metavar="SPI,PIN", type=_spi_wires, default={}, help=meaning)
    output_options.add_force(parser)


def _placed(word: str) -> tuple[Path, int | None]:
    placed = not Path(word).exists() and re.fullmatch(r"(?s)(.+)@([^/@.]*)", word)
    if placed and not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}", placed[2]):
        raise UsageError(f"{word} has no address after its @, such as 0x08020000")
    return (Path(placed[1]), int(placed[2], 16)) if placed else (Path(word), None)


def _image(word: str, platform: Platform) -> Image:
    path, address = _placed(word)
    if is_flash_file(platform, path):
        raise UsageError(f"{path} is a flash file, and no image: name it with `run --flash`")
    return read_image(path, address, platform)


def images(arguments: Namespace) -> list[Image]:
    return [_image(word, arguments.platform) for word in arguments.firmware]


def _load(word: str) -> Load:
    path, offset = _placed(word)
    return Load(path, offset or 0, read_at_most(path, spi_flash.SIZE))


def board(arguments: Namespace, platform: Platform, spi_file: Path | None) -> VirtualBoard:
    """It has the SPI flash if any option is about that."""
    loads, wires = [_load(word) for word in arguments.spi_load], arguments.spi_wires
    has_spi_flash = arguments.spi_flash or loads or wires
    return VirtualBoard(
        platform,
        seed=arguments.seed,
        sram_kib=arguments.ram,
        rng_fault=arguments.rng_fault,
        console=arguments.console,
        spi_flash=SpiFlash(spi_file, loads, **wires) if has_spi_flash else None,
        force=arguments.force,
    )


def listener(arguments: Namespace, port: int) -> socket.socket:
    try:
        server: socket.socket = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None
    arguments.until_the_end.enter_context(server)
    return server
