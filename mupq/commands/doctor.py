"""check the compiler, flasher, probe and serial port, and say what to do about each"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from mupq.base import processes
from mupq.base.errors import Failure, UsageError
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS
from mupq.building.builder import Builder
from mupq.commands import board_options, options
from mupq.model.build_options import BuildOptions

TOOLCHAIN = "sudo apt-get install make gcc-arm-none-eabi libnewlib-arm-none-eabi"
ANSWERS = {False: "it answers", True: "it answers, for a virtual board, whose cycles are modelled"}
PLUGGING = (
    "Plug in the board's ST-LINK USB socket, and plug it in again after installing the flasher, "
    "whose udev rules give access. With several, choose by --probe."
)


def configure(parser: ArgumentParser) -> None:
    board_options.add_board(parser)
    board_options.add_cables(parser)
    board_options.add_opencm3(parser)


def _compiler(arguments: Namespace) -> str:
    builder = Builder(BuildOptions(arguments.platform, opencm3=board_options.opencm3(arguments)))
    tree = options.everything(arguments)[0].tree
    builder.standalone(tree, ["mupq/firmware/selftest/boardtest.c"])
    return builder.compiler.version


def _is_met(name: str, examine: Callable[[], str], advice: str = "") -> bool:
    try:
        print(f"ok      {name}: {examine()}")
    except (Failure, UsageError) as trouble:
        print(f"FAILED  {name}: {trouble}\n        {advice}".rstrip())
        return False
    return True


def run(arguments: Namespace) -> bool:
    platform, board = arguments.platform, board_options.cables(arguments)
    name, wiring = board.flasher.name, "C" + platform.wiring_advice[1:]
    met = [
        _is_met("compiler", lambda: _compiler(arguments), TOOLCHAIN),
        _is_met("flasher", lambda: processes.require(name, FLASHERS[name])),
        _is_met("probe", lambda: ANSWERS[board.flasher.finds_a_model()], PLUGGING),
        _is_met(
            f"port at {platform.baud} baud", lambda: ports.usable(platform, board.device), wiring
        ),
    ]
    return all(met)
