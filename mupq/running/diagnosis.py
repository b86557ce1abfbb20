"""The things that a run on a real board needs, each with a test and with what to do about it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass

from mupq.base.errors import Failure, UsageError
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS
from mupq.building import catalog
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.running.connection import Cables


@dataclass(frozen=True)
class Need:
    name: str
    advice: str
    examine: Callable[[], str]  # raises a Failure or a UsageError


def needs(options: BuildOptions, cables: Cables) -> list[Need]:
    platform = options.platform

    def compiler() -> str:
        builder = Builder(options)
        with catalog.opened() as everything:
            builder.standalone(everything[0].tree, ["mupq/firmware/selftest/boardtest.c"])
        return builder.compiler.version

    def flasher() -> str:
        if path := shutil.which(cables.flasher):
            return path
        raise UsageError(f"{cables.flasher} is not installed")

    def probe() -> str:
        if trouble := cables.to(platform).probe_trouble():
            raise Failure(trouble)
        return "it answers"

    toolchain = "sudo apt-get install make gcc-arm-none-eabi libnewlib-arm-none-eabi"
    plugging = (
        "Plug in the board's ST-LINK USB socket, and plug it in again after installing the "
        "flasher, whose udev rules give access. With several, choose by --probe."
    )
    wiring = platform.wiring_advice
    return [
        Need("compiler", toolchain, compiler),
        Need("flasher", f"sudo apt-get install {FLASHERS[cables.flasher]}", flasher),
        Need("probe", plugging, probe),
        Need(
            f"port at {platform.baud} baud",
            wiring[0].upper() + wiring[1:],
            lambda: ports.usable(platform, cables.uart),
        ),
    ]
