"""run firmware on a virtual board, with its serial port on stdin and stdout"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.commands import board_options, chip_options, options
from mupq.commands.chip_options import LOOPBACK, mark
from mupq.model.platforms import DEFAULT, platforms
from mupq.running import power_cuts
from mupq.running.console import Marks, until_the_end

USUAL_SECONDS, SECONDS_UNDER_GDB = 600, 1e8
USUAL_CUTS = 100


def _operation(text: str) -> int | str:
    return text if text == "all" else options.whole_number(1, 2**63)(text)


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
    add("--flash", metavar="FILE", type=Path, help="load the flash from this, and keep it there")
    meaning = "give the board an SPI flash, which is loaded from this and kept there"
    add("--spi-flash", metavar="FILE", type=Path, help=meaning)
    meaning = "during the Nth erasure or programming, with the exit status 3; or during all "
    meaning += "erasures and a sample of the writes in turn, with a boot after each"
    add("--cut-power", metavar="N|all", type=_operation, help=meaning)
    number(parser, "--cut-writes N", 0, 10**9, f"the size of that sample (default: {USUAL_CUTS})")
    options.add_jobs(parser)
    number(parser, "--gdb PORT", 0, 65535, f"wait for gdb at {LOOPBACK}:PORT")
    add("--time", action="store_true", help="say how long the run would take on the chip")
    chip_options.add_running(parser)


def _cut_everywhere(arguments: Namespace) -> None:
    if arguments.gdb is not None or arguments.time or arguments.force:
        raise UsageError("--cut-power all goes with none of --gdb, --time and --force")
    board = chip_options.running_board(arguments)
    board = replace(board, ends_at_hash=not arguments.until, most_ms=arguments.max_ms)
    power_cuts.cut_everywhere(
        chip_options.subject(arguments, board, chip_options.images(arguments)),
        Marks(arguments.until, arguments.fail_on),
        USUAL_CUTS if arguments.cut_writes is None else arguments.cut_writes,
        arguments.timeout or USUAL_SECONDS,
        arguments.jobs,
    )


def run(arguments: Namespace) -> None:
    if not (arguments.firmware or arguments.flash):
        raise UsageError("name an image to run, or a flash file with --flash")
    if arguments.cut_power == "all":
        return _cut_everywhere(arguments)
    if arguments.cut_writes is not None:
        raise UsageError("--cut-writes needs --cut-power all")
    images, has_gdb = chip_options.images(arguments), arguments.gdb is not None
    board = replace(
        chip_options.running_board(arguments),
        stdin=None,
        flash=arguments.flash,
        power_cut=arguments.cut_power or 0,
        ends_at_hash=not (has_gdb or arguments.until),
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
