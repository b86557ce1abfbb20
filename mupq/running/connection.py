"""From a platform's record to a board of its kind, and to a runner with deadlines that suit it."""

from collections.abc import Callable
from dataclasses import dataclass

from mupq.base import processes
from mupq.base.links import Board
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS, Flasher
from mupq.boards.host import Host
from mupq.boards.physical import PhysicalBoard
from mupq.boards.qemu import QEMU, Qemu
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import Implementation
from mupq.model.platforms import Platform, RunsOn
from mupq.running import deadlines
from mupq.running.jobs import Deadline
from mupq.running.runner import Runner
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


@dataclass(frozen=True)
class RunOptions:
    cables: Cables = Cables()
    seed: int = 0  # of the virtual board's RNG
    threads: int | None = None  # on the host
    timeout: float | None = None
    watch: bool = False


def _virtual(build: BuildOptions, run: RunOptions) -> Board:
    emulator()  # so that a missing compiler is reported once
    return VirtualBoard(build.platform, run.seed).with_room_for(build.ram_kib)


def _physical(build: BuildOptions, run: RunOptions) -> Board:
    cables = run.cables
    processes.require(cables.flasher, FLASHERS[cables.flasher])
    flasher = cables.to(build.platform)
    flasher.command()  # so that bad arguments are reported once
    return PhysicalBoard(flasher, ports.usable(build.platform, cables.uart))


def _qemu(build: BuildOptions, _: RunOptions) -> Board:
    processes.require(QEMU, QEMU)
    return Qemu(build.platform.qemu_machine)


BOARDS: dict[RunsOn, Callable[[BuildOptions, RunOptions], Board]] = {
    RunsOn.MODEL: _virtual,
    RunsOn.PROBE: _physical,
    RunsOn.QEMU: _qemu,
    RunsOn.HOST: lambda _, run: Host(run.threads),
}


def board(build: BuildOptions, run: RunOptions) -> Board:
    return BOARDS[build.platform.runs_on](build, run)


def runner(build: BuildOptions, run: RunOptions, known_cycles: deadlines.KnownCycles) -> Runner:
    slowdown = deadlines.DEBUG_SLOWDOWN if build.optimisation == Optimisation.DEBUG else 1

    def deadline(each: Implementation, main: str) -> Deadline:
        cycles = known_cycles.get((each.base_scheme, each.name))
        a_round = run.timeout or slowdown * deadlines.seconds_a_round(build, main, cycles)
        return Deadline(a_round, deadlines.seconds_to_start(build.platform))

    return Runner(Builder(build), board(build, run), deadline, run.watch)
