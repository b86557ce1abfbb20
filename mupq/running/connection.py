"""From a platform's record to a board of its kind."""

from dataclasses import dataclass

from mupq.base import processes
from mupq.base.links import Board
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS, Flasher
from mupq.boards.host import Host
from mupq.boards.physical import PhysicalBoard
from mupq.boards.qemu import QEMU, Qemu
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import Platform, RunsOn
from mupq.virtual.board import VirtualBoard
from mupq.virtual.emulators import emulator


@dataclass(frozen=True)
class Cables:
    """How a real board is reached."""

    uart: str | None = None
    flasher: str = "openocd"
    probe: str | None = None
    openocd_config: str | None = None

    def to(self, platform: Platform) -> Flasher:
        return Flasher(self.flasher, platform, self.probe, self.openocd_config)


def board(build: BuildOptions, cables: Cables, seed: int = 0, threads: int | None = None) -> Board:
    """`seed` is for the virtual board's RNG, and `threads` are for the host."""
    platform = build.platform
    match platform.runs_on:
        case RunsOn.MODEL:
            emulator()  # so that a missing compiler is reported once
            return VirtualBoard(platform, seed).with_room_for(build.ram_kib)
        case RunsOn.PROBE:
            processes.require(cables.flasher, FLASHERS[cables.flasher])
            flasher = cables.to(platform)
            flasher.command()  # so that bad arguments are reported once
            return PhysicalBoard(flasher, ports.usable(platform, cables.uart))
        case RunsOn.QEMU:
            processes.require(QEMU, QEMU)
            return Qemu(platform.qemu_machine)
        case RunsOn.HOST:
            return Host(threads)
