"""From a platform's record to a board of its kind."""

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.links import Board
from mupq.boards.physical import PhysicalBoard
from mupq.boards.process import QEMU, QEMU_OPTIONS, ProcessBoard, host
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import Platform, RunsOn, model_of
from mupq.virtual.board import VirtualBoard
from mupq.virtual.emulators import emulator


def board(
    build: BuildOptions, real: PhysicalBoard, seed: int = 0, threads: int | None = None
) -> Board:
    """`seed` is for the virtual board's RNG, and `threads` are for the host."""
    platform = build.platform
    match platform.runs_on:
        case RunsOn.MODEL:
            emulator()  # so that a missing compiler is reported once
            return VirtualBoard(platform, seed).with_room_for(build.ram_kib)
        case RunsOn.PROBE:
            return real.connected()
        case RunsOn.QEMU:
            processes.require(QEMU, QEMU)
            return ProcessBoard([QEMU, "-M", platform.qemu_machine, *QEMU_OPTIONS])
        case RunsOn.HOST:
            return host(threads)


def recorded_as(platform: Platform, board: Board) -> Platform:
    """Figures from a virtual board are modelled, by whichever cables they came."""
    if not (isinstance(board, PhysicalBoard) and board.is_a_model):
        return platform
    if not (model := model_of(platform)):
        raise UsageError(f"the board is a virtual one, and there is no virtual {platform.name}")
    return model
