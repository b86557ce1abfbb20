"""From the options about a platform to a rig for it."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq import deadlines, processes, report
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS, Flasher
from mupq.boards.link import Board, Host, Watched
from mupq.boards.physical import ADAPTER_WIRING, ST_LINK_WIRING, PhysicalBoard
from mupq.boards.qemu import QEMU, Qemu
from mupq.build import Builder
from mupq.catalog import Implementation
from mupq.errors import UsageError
from mupq.rig import Rig
from mupq.tree import Tree
from mupq.virtual.board import SRAM_KIB, VirtualBoard
from mupq.virtual.native import emulator

DISCOVERY = "stm32f4discovery"
OPENOCD_BOARDS = {
    DISCOVERY: "board/stm32f4discovery.cfg",
    "nucleo-l476rg": "board/st_nucleo_l4.cfg",
    "nucleo-l4r5zi": "board/st_nucleo_l4.cfg",
}
PLATFORMS = ["virtual", *OPENOCD_BOARDS, "mps2-an386", "host"]
SECONDS_A_ROUND = 300  # where the board is emulated
DEBUG_SLOWDOWN = 10


def add_cables(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-u", "--uart", metavar="DEVICE", help="a board's serial port (default: the only candidate)"
    )
    add("--flasher", choices=list(FLASHERS), default="openocd", help="default: openocd")
    add("--probe", metavar="SERIAL", help="which of several ST-LINKs, as `st-info --probe` lists")


def add_board(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-p",
        "--platform",
        choices=list(OPENOCD_BOARDS),
        default=DISCOVERY,
        help=f"default: {DISCOVERY}",
    )
    add_cables(parser)


def add_opencm3(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--opencm3",
        metavar="DIR",
        default=os.environ.get("OPENCM3_DIR"),
        help="use the HAL on this built libopencm3 (default: $OPENCM3_DIR)",
    )


def is_physical(arguments: Namespace) -> bool:
    return arguments.platform in OPENOCD_BOARDS


def runs_at_once(arguments: Namespace) -> int:
    return 1 if is_physical(arguments) else int(arguments.jobs)


def opencm3(arguments: Namespace) -> Path | None:
    if not arguments.opencm3 or arguments.platform in ("host", "mps2-an386"):
        return None
    return Path(arguments.opencm3).resolve()


def flasher(arguments: Namespace) -> Flasher:
    return Flasher(arguments.flasher, OPENOCD_BOARDS[arguments.platform], arguments.probe)


def wiring(arguments: Namespace) -> str:
    return ADAPTER_WIRING if arguments.platform == DISCOVERY else ST_LINK_WIRING


def usable_port(arguments: Namespace) -> str:
    device: str = arguments.uart or ports.find(through_st_link=arguments.platform != DISCOVERY)
    ports.open_port(device).close()
    return device


def builder(arguments: Namespace) -> Builder:
    if arguments.sanitize and arguments.platform != "host":
        raise UsageError("--sanitize needs -p host")
    if arguments.threads and arguments.platform != "host":
        raise UsageError("--threads needs -p host")
    if arguments.ram and arguments.platform != "virtual":
        raise UsageError("--ram needs -p virtual")
    return Builder(
        platform=arguments.platform,
        optimisation=arguments.opt,
        lto=arguments.lto,
        all_in_one=not arguments.no_aio,
        iterations=arguments.iterations,
        sanitize=arguments.sanitize,
        openmp=bool(arguments.threads),
        scratch=arguments.scratch,
        ram_kib=arguments.ram,
        opencm3=opencm3(arguments),
    )


def board(arguments: Namespace) -> Board:
    if arguments.platform == "host":
        return Host(arguments.threads)
    if arguments.platform == "virtual":
        emulator()  # so that a missing compiler is reported once
        return VirtualBoard(arguments.seed, max(arguments.ram or 0, SRAM_KIB))
    if not is_physical(arguments):
        processes.require(QEMU[0], QEMU[0])
        return Qemu()
    processes.require(arguments.flasher, FLASHERS[arguments.flasher])
    flasher(arguments).command()  # likewise for bad arguments
    return PhysicalBoard(flasher(arguments), usable_port(arguments), wiring(arguments))


def rig(arguments: Namespace, tree: Tree) -> Rig:
    making = builder(arguments)
    setting, plain = making.setting(tree), board(arguments)
    known = report.shipped_cycles()

    def seconds_a_round(whose: Implementation, main: str) -> float:
        usual: float = SECONDS_A_ROUND
        if is_physical(arguments):
            usual = deadlines.seconds_a_round(
                known, whose.base_scheme, whose.name, setting.megahertz(main)
            )
        return arguments.timeout or usual * (DEBUG_SLOWDOWN if arguments.opt == "debug" else 1)

    to_start = deadlines.SECONDS_TO_START if is_physical(arguments) else SECONDS_A_ROUND
    return Rig(making, Watched(plain) if arguments.watch else plain, seconds_a_round, to_start)
