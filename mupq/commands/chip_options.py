"""The options of `run`, `board` and `glitch`: a virtual chip, its firmware and its wiring."""

import os
import re
import socket
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from dataclasses import replace
from pathlib import Path

from mupq.base.errors import TooLarge, UsageError
from mupq.base.files import MIB, read_at_most
from mupq.commands import options, output_options
from mupq.model.images import Image, read_image
from mupq.model.platforms import DEFAULT, Platform, platforms
from mupq.running.console import LONGEST_MARK
from mupq.virtual import flash_file, presses, spi_flash
from mupq.virtual.board import CONSOLES, RNG_FAULTS, VirtualBoard
from mupq.virtual.campaigns import Subject
from mupq.virtual.flash_file import is_flash_file
from mupq.virtual.spi_flash import Load, SpiFlash

LOOPBACK = "127.0.0.1"
MOST_SENT_BYTES = 16 * MIB


def _spi_wires(text: str) -> dict[str, str]:
    wires = re.fullmatch(r"(?P<bus>SPI[1-3]),(?P<select>P[A-I](1[0-5]|[0-9]))", text.upper())
    if not wires:
        raise ArgumentTypeError(
            f"{text[:40]!r} is not one of SPI1 to SPI3 and a pin, as SPI2,PB12 is"
        )
    return wires.groupdict()


def mark(text: str) -> str:
    if not 0 < len(os.fsencode(text)) <= LONGEST_MARK or "\n" in text:
        raise ArgumentTypeError(f"a mark is a part of one line, of 1 to {LONGEST_MARK} bytes")
    return text


def _press(text: str) -> presses.Press:
    if times := re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", text):
        start = int(times[1])
        end = int(times[2]) if times[2] else start + presses.USUAL_MS
        if start < end:
            return presses.Press(start, end)
    raise ArgumentTypeError(f"{text[:40]!r} is no time in milliseconds, such as 500 or 500-2500")


def add_wiring(parser: _ActionsContainer) -> None:
    add = parser.add_argument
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


def add_running(parser: _ActionsContainer) -> None:
    """For a board that runs by itself, and not on a desk."""
    add, chip, number = parser.add_argument, platforms()[DEFAULT], options.add_number
    number(parser, "--baud N", 50, 10_500_000, f"of the serial line (default: {chip.baud})")
    meaning = f"press the button then, for {presses.USUAL_MS} ms or until END; may be repeated"
    add("--press", metavar="MS[-END]", type=_press, action="append", default=[], help=meaning)
    add("--deliver-faults", action="store_true", help="enter the HardFault handler, not stop")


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
    add_wiring(parser)
    output_options.add_force(parser)


def _placed(word: str) -> tuple[Path, int | None]:
    placed = not Path(word).exists() and re.fullmatch(r"(?s)(.+)@([^/@.]*)", word)
    if placed and not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}", placed[2]):
        raise UsageError(f"{word} has no address after its @, such as 0x08020000")
    return (Path(placed[1]), int(placed[2], 16)) if placed else (Path(word), None)


def image(word: str, platform: Platform) -> Image:
    path, address = _placed(word)
    if is_flash_file(platform, path):
        raise UsageError(f"{path} is a flash file, and no image: name it with `run --flash`")
    return read_image(path, address, platform)


def images(arguments: Namespace) -> list[Image]:
    return [image(word, arguments.platform) for word in arguments.firmware]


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


def running_board(arguments: Namespace) -> VirtualBoard:
    """By the options of add_running too."""
    return replace(
        board(arguments, arguments.platform, arguments.spi_flash),
        button_changes=presses.changes(arguments.press),
        deliver_faults=arguments.deliver_faults,
        baud=arguments.baud,
        until=arguments.until,
    )


def subject(arguments: Namespace, chip: VirtualBoard, *layers: list[Image]) -> Subject:
    """For many runs, each of which gets all of stdin, unless that is a terminal."""
    flash = flash_file.content(chip.platform, *layers, path=arguments.flash)
    cells = chip.spi_flash.content() if chip.spi_flash else b""
    with open(0, "rb", closefd=False) as stdin:
        sent = b"" if stdin.isatty() else stdin.read(MOST_SENT_BYTES + 1)
    if len(sent) > MOST_SENT_BYTES:
        raise TooLarge(f"stdin has more than {MOST_SENT_BYTES // MIB} MiB for the serial line")
    return Subject(chip, [each for layer in layers for each in layer], flash, cells, sent)


def listener(arguments: Namespace, port: int) -> socket.socket:
    try:
        server: socket.socket = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None
    arguments.until_the_end.enter_context(server)
    return server
