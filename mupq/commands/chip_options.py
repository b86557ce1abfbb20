"""The options of `run` and `board`: a virtual chip, its firmware and what is wired to it."""

import os
import re
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.commands import options, output_options
from mupq.model.images import Image, read_image
from mupq.model.platforms import DEFAULT, Platform, platforms
from mupq.virtual.board import CONSOLES, RNG_FAULTS, VirtualBoard
from mupq.virtual.flash_file import is_flash_file

LOOPBACK = "127.0.0.1"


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
    output_options.add_force(parser)


def _image(word: str, platform: Platform) -> Image:
    placed = not Path(word).exists() and re.fullmatch(r"(?s)(.+)@([^/@.]*)", word)
    if placed and not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}", placed[2]):
        raise UsageError(f"{word} has no address after its @, such as 0x08020000")
    name, address = (placed[1], int(placed[2], 16)) if placed else (word, None)
    if is_flash_file(platform, Path(name)):
        raise UsageError(f"{name} is a flash file, and no image: name it with `run --flash`")
    return read_image(Path(name), address, platform)


def images(arguments: Namespace) -> list[Image]:
    return [_image(word, arguments.platform) for word in arguments.firmware]


def board(arguments: Namespace, platform: Platform) -> VirtualBoard:
    return VirtualBoard(
        platform,
        seed=arguments.seed,
        sram_kib=arguments.ram,
        rng_fault=arguments.rng_fault,
        console=arguments.console,
        force=arguments.force,
    )


def listener(arguments: Namespace, port: int) -> socket.socket:
    try:
        server: socket.socket = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None
    arguments.until_the_end.enter_context(server)
    return server
