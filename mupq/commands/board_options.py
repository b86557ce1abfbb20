"""The options that say how a real board is reached."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.boards.flashers import FLASHERS
from mupq.model.platforms import DEFAULT_PHYSICAL, platforms
from mupq.running.connection import Cables


def add_port(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-u", "--uart", metavar="DEVICE", help="a board's serial port (default: the only candidate)"
    )


def add_cables(parser: ArgumentParser) -> None:
    add_port(parser)
    add = parser.add_argument
    add("--flasher", choices=list(FLASHERS), default="openocd", help="default: openocd")
    add("--openocd-config", metavar="FILE", help="your own, in place of the board's usual one")
    add("--probe", metavar="SERIAL", help="which of several ST-LINKs, as `st-info --probe` lists")


def add_board(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-p",
        "--platform",
        choices=[name for name, platform in platforms().items() if platform.is_physical],
        default=DEFAULT_PHYSICAL,
        help=f"default: {DEFAULT_PHYSICAL}",
    )


def add_opencm3(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--opencm3",
        metavar="DIR",
        help="use the HAL on this built libopencm3 (default: $OPENCM3_DIR)",
    )


def cables(arguments: Namespace) -> Cables:
    return Cables(arguments.uart, arguments.flasher, arguments.probe, arguments.openocd_config)


def remark_on_idle_cables(arguments: Namespace) -> None:
    """They are no error, since pqm4's scripts take a port with any platform."""
    if cables(arguments) != Cables() and not platforms()[arguments.platform].is_physical:
        print(f"The {arguments.platform} platform needs no port and no flasher", file=sys.stderr)


def opencm3(arguments: Namespace) -> Path | None:
    """$OPENCM3_DIR may be set for other platforms than this one."""
    if not platforms()[arguments.platform].opencm3_family:
        if arguments.opencm3:
            raise UsageError(f"{arguments.platform} has no HAL on libopencm3")
        return None
    named = os.environ.get("OPENCM3_DIR") if arguments.opencm3 is None else arguments.opencm3
    return Path(os.path.realpath(named)) if named else None
