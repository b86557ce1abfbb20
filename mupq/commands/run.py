"""run firmware on a virtual board, with its serial port on stdin and stdout"""

import os
import re
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.commands import board_options, options, output_options
from mupq.model.images import Image, read_image
from mupq.model.platforms import DEFAULT, Platform, platforms
from mupq.running import console
from mupq.virtual.board import CONSOLES, RNG_FAULTS, VirtualBoard
from mupq.virtual.flash_file import is_flash_file

LOOPBACK = "127.0.0.1"
USUAL_SECONDS, SECONDS_UNDER_GDB = 600, 1e8


def configure(parser: ArgumentParser) -> None:
    add, chip, number = parser.add_argument, platforms()[DEFAULT], options.add_number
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
    options.add_timeout(parser, f"default: {USUAL_SECONDS}, and none with --gdb")
    meaning = f"default: {DEFAULT}, which is an {chip.chip}"
    board_options.add_platform(parser, lambda each: each.is_modelled, meaning=meaning)
    options.add_seed(parser)
    options.add_ram(
        parser, f"of SRAM (default: the chip's, which for the {chip.chip} is {chip.sram_kib})"
    )
    number(parser, "--baud N", 50, 10_500_000, f"of the serial line (default: {chip.baud})")
    add(
        "--console",
        type=str.upper,
        choices=CONSOLES,
        help="the one port that the line is on (default: all)",
    )
    add("--flash", metavar="FILE", type=Path, help="load the flash from this, and keep it there")
    output_options.add_force(parser)
    meaning = "during the Nth erasure or programmed word; the exit status is then 3"
    number(parser, "--cut-power N", 1, 2**63, meaning)
    number(parser, "--gdb PORT", 0, 65535, f"wait for gdb at {LOOPBACK}:PORT")
    add("--time", action="store_true", help="say how long the run would take on the chip")
    add("--rng-fault", choices=RNG_FAULTS, default="none", help="a hardware error to show")
    add("--deliver-faults", action="store_true", help="enter the HardFault handler, not stop")


def _image(word: str, platform: Platform) -> Image:
    placed = not Path(word).exists() and re.fullmatch(r"(?s)(.+)@([^/@.]*)", word)
    if placed and not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}", placed[2]):
        raise UsageError(f"{word} has no address after its @, such as 0x08020000")
    name, address = (placed[1], int(placed[2], 16)) if placed else (word, None)
    if is_flash_file(platform, Path(name)):
        raise UsageError(f"{name} is a flash file, and no image: name it with --flash")
    return read_image(Path(name), address, platform)


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None


def run(arguments: Namespace) -> None:
    if not (arguments.firmware or arguments.flash):
        raise UsageError("name an image to run, or a flash file with --flash")
    platform, has_gdb = arguments.platform, arguments.gdb is not None
    images = [_image(word, platform) for word in arguments.firmware]
    stack = arguments.until_the_end
    board = VirtualBoard(
        platform,
        seed=arguments.seed,
        sram_kib=arguments.ram,
        rng_fault=arguments.rng_fault,
        deliver_faults=arguments.deliver_faults,
        stdin=None,
        baud=arguments.baud,
        console=arguments.console,
        flash=arguments.flash,
        force=arguments.force,
        power_cut=arguments.cut_power or 0,
        ends_at_hash=not has_gdb,
        tells_time=arguments.time,
        gdb=stack.enter_context(_listener(arguments.gdb)) if has_gdb else None,
    )
    link = stack.enter_context(board.load(images))
    if board.gdb:
        with board.gdb:
            options.remark(
                f"Waiting for gdb: target remote {LOOPBACK}:{board.gdb.getsockname()[1]}"
            )
    seconds = arguments.timeout or (SECONDS_UNDER_GDB if has_gdb else USUAL_SECONDS)
    try:
        console.until_the_end(link, seconds)
    except (Failure, UsageError) as failure:
        raise type(failure)("; ".join([str(failure), *link.remarks()])) from None
    for remark in link.remarks():
        options.remark(remark[0].upper() + remark[1:])
