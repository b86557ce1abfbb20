"""run firmware on a virtual board, with its serial port on stdin and stdout"""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.commands import board_options, chip_options, options
from mupq.commands.chip_options import LOOPBACK
from mupq.model.platforms import DEFAULT, platforms
from mupq.running.console import LONGEST_MARK, Marks, until_the_end
from mupq.virtual import presses

USUAL_SECONDS, SECONDS_UNDER_GDB = 600, 1e8


def mark(text: str) -> str:
    if not 0 < len(os.fsencode(text)) <= LONGEST_MARK or "\n" in text:
        raise ArgumentTypeError(f"a mark is a part of one line, of 1 to {LONGEST_MARK} bytes")
    return text


def press(text: str) -> presses.Press:
    if times := re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", text):
        start = int(times[1])
        end = int(times[2]) if times[2] else start + presses.USUAL_MS
        if start < end:
            return presses.Press(start, end)
    raise ArgumentTypeError(f"{text[:40]!r} is no time in milliseconds, such as 500 or 500-2500")


def configure(parser: ArgumentParser) -> None:
    add, chip, number = parser.add_argument, platforms()[DEFAULT], options.add_number
    meaning = f"default: {DEFAULT}, which is an {chip.chip}"
    board_options.add_platform(parser, lambda each: each.is_modelled, meaning=meaning)
    chip_options.add_chip(parser)
    add("--until", metavar="TEXT", type=mark, help="pass at this output, and not at a line #")
    meaning = "fail at a line that has this, and not for ERROR; may be repeated"
    add("--fail-on", metavar="TEXT", type=mark, action="append", default=[], help=meaning)
    number(parser, "--max-ms N", 1, 10**12, "fail after so many modelled milliseconds")
    options.add_timeout(parser, f"of the PC's time (default: {USUAL_SECONDS}, and none with --gdb)")
    number(parser, "--baud N", 50, 10_500_000, f"of the serial line (default: {chip.baud})")
    add("--flash", metavar="FILE", type=Path, help="load the flash from this, and keep it there")
    meaning = "give the board an SPI flash, which is loaded from this and kept there"
    add("--spi-flash", metavar="FILE", type=Path, help=meaning)
    meaning = f"press the button then, for {presses.USUAL_MS} ms or until END; may be repeated"
    add("--press", metavar="MS[-END]", type=press, action="append", default=[], help=meaning)
    meaning = "during the Nth erasure or programming; the exit status is then 3"
    number(parser, "--cut-power N", 1, 2**63, meaning)
    number(parser, "--gdb PORT", 0, 65535, f"wait for gdb at {LOOPBACK}:PORT")
    add("--time", action="store_true", help="say how long the run would take on the chip")
    add("--deliver-faults", action="store_true", help="enter the HardFault handler, not stop")


def run(arguments: Namespace) -> None:
    if not (arguments.firmware or arguments.flash):
        raise UsageError("name an image to run, or a flash file with --flash")
    images, has_gdb = chip_options.images(arguments), arguments.gdb is not None
    board = replace(
        chip_options.board(arguments, arguments.platform, arguments.spi_flash),
        button_changes=presses.changes(arguments.press),
        deliver_faults=arguments.deliver_faults,
        stdin=None,
        baud=arguments.baud,
        flash=arguments.flash,
        power_cut=arguments.cut_power or 0,
        ends_at_hash=not (has_gdb or arguments.until),
        until=arguments.until,
        most_ms=arguments.max_ms,
        tells_time=arguments.time,
        gdb=chip_options.listener(arguments, arguments.gdb) if has_gdb else None,
    )
    link = arguments.until_the_end.enter_context(board.load(images))
    if board.gdb:
        with board.gdb:
            options.remark(
                f"Waiting for gdb: target remote {LOOPBACK}:{board.gdb.getsockname()[1]}"
            )
    seconds = arguments.timeout or (SECONDS_UNDER_GDB if has_gdb else USUAL_SECONDS)
    try:
        until_the_end(link, seconds, Marks(arguments.until, arguments.fail_on))
    except (Failure, UsageError) as failure:
        raise type(failure)("; ".join([str(failure), *link.remarks()])) from None
    for remark in link.remarks():
        options.remark(remark[0].upper() + remark[1:])
