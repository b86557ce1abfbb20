"""The options that name a platform, and say how a real board is reached."""

import os
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from mupq.base.errors import UsageError
from mupq.boards.flashers import FLASHERS, Flasher
from mupq.boards.physical import PhysicalBoard
from mupq.model.platforms import (
    DEFAULT,
    DEFAULT_PHYSICAL,
    OPENOCD_CONFIG,
    SERIAL_PORT,
    Platform,
    platforms,
)

BOARD_VARIABLE = "SIGM4_BOARD"  # names a folder such as `sigm4 board` makes


class StorePlatform(Action):
    def __call__(self, _: object, arguments: Namespace, name: Any, option: object = None) -> None:
        arguments.platform = platforms()[name]


def add_platform(
    parser: ArgumentParser,
    will_do: Callable[[Platform], bool] = lambda _: True,
    default: str = DEFAULT,
    meaning: str = "",
) -> None:
    """The user gives a name, and the command gets its record."""
    parser.add_argument(
        "-p",
        "--platform",
        action=StorePlatform,
        choices=[name for name, platform in platforms().items() if will_do(platform)],
        default=platforms()[default],
        help=meaning or f"default: {default}",
    )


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
    add_platform(parser, lambda platform: platform.is_physical, DEFAULT_PHYSICAL)


def add_opencm3(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--opencm3",
        metavar="DIR",
        help="use the HAL on this built libopencm3 (default: $OPENCM3_DIR)",
    )


def _in_the_boards_folder(name: str) -> str | None:
    folder = os.environ.get(BOARD_VARIABLE)
    if folder and not Path(folder, name).exists():
        advice = f"is `sigm4 board {folder}` running?"
        raise UsageError(f"{BOARD_VARIABLE} is {folder}, which has no {name}: {advice}")
    return str(Path(folder, name)) if folder else None


def port(arguments: Namespace) -> str:
    return arguments.uart or _in_the_boards_folder(SERIAL_PORT) or ""


def cables(arguments: Namespace) -> PhysicalBoard:
    """Off a real board they are no error, since pqm4's scripts take a port with any platform."""
    platform = arguments.platform
    flasher = Flasher(arguments.flasher, platform, arguments.probe, arguments.openocd_config)
    if platform.is_physical:
        config = flasher.config or _in_the_boards_folder(OPENOCD_CONFIG)
        return PhysicalBoard(replace(flasher, config=config), port(arguments))
    if arguments.uart or flasher != Flasher("openocd", platform):
        print(f"The {platform.name} platform needs no port and no flasher", file=sys.stderr)
    return PhysicalBoard(flasher, "")


def opencm3(arguments: Namespace) -> Path | None:
    """$OPENCM3_DIR may be set for other platforms than this one."""
    if not arguments.platform.opencm3_family:
        if arguments.opencm3:
            raise UsageError(f"{arguments.platform.name} has no HAL on libopencm3")
        return None
    named = os.environ.get("OPENCM3_DIR") if arguments.opencm3 is None else arguments.opencm3
    return Path(os.path.realpath(named)) if named else None
