"""The emulator as a board. main.c describes its command line and its last words."""

import re
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import IO

from mupq.base import processes
from mupq.base.errors import Failure, OutOfMemory, PowerCut
from mupq.base.links import ProcessLink, start_process
from mupq.model.images import Image, elf_image, program_at
from mupq.model.platforms import KIB, Platform
from mupq.virtual import flash_file
from mupq.virtual.emulators import emulator_command
from mupq.virtual.spi_flash import SpiFlash

RNG_FAULTS = [  # as in stm32/rng.c
    "none",
    "seed-once",
    "seed",
    "clock",
    "stuck",
    "repeats",
    "repeats-later",
    "repeats-once",
]
CONSOLES = ["USART1", "USART2", "USART3", "UART4", "UART5", "USART6", "LPUART1"]


class Ending(IntEnum):
    """Exit statuses, as in machine/machine.h."""

    SUCCESS = 0
    HOST_AT_FAULT = 2
    BY_THE_HOST = 3
    STACK_OVERFLOW = 4
    POWER_CUT = 5
    EXIT_WITH_FAILURE = 6
    BY_GDB = 8
    PASSED = 9


class VirtualLink(ProcessLink):
    def __init__(
        self, process: processes.Process, errors: IO[bytes], images: Sequence[Image]
    ) -> None:
        super().__init__(process, errors)
        self.images = images

    def locate(self, pc: int, lr: int) -> str:
        program = program_at(self.images, pc, lr)
        return program.locate(pc, lr) if program else f"at 0x{pc:08X}"

    def failure(self, symptom: str, has_begun: bool = True) -> Failure:
        report = re.search(r"^(\d+) (\d+) \d+ (.*)", self.last_words(), re.MULTILINE)
        if not report:
            return super().failure(symptom)
        place, cause = self.locate(int(report[1]), int(report[2])), report[3]
        match self.process.returncode:
            case Ending.BY_THE_HOST:
                return Failure(f"{symptom}; it was {place}")
            case Ending.HOST_AT_FAULT:
                return Failure(cause)
            case Ending.BY_GDB:
                return Failure(f"{cause} before the firmware had passed or failed, {place}")
            case Ending.POWER_CUT:
                return PowerCut(f"{cause}, {place}")
            case Ending.EXIT_WITH_FAILURE:
                return Failure(f"the firmware failed: {cause}, {place}")
            case Ending.STACK_OVERFLOW:
                return OutOfMemory(f"{symptom}: {cause}, {place}")
        return Failure(f"{symptom}: {cause}, {place}")

    def ending(self) -> int:
        """Once its output has ended. A signal makes it negative."""
        self.last_words()
        return self.process.returncode

    def has_succeeded(self) -> bool:
        return self.ending() == Ending.SUCCESS

    def remarks(self) -> list[str]:
        return re.findall(r"^remark: (.*)", self.last_words(), re.MULTILINE)


@dataclass
class VirtualBoard:
    platform: Platform
    seed: int = 0
    sram_kib: int | None = None  # if not the chip's
    rng_fault: str = "none"
    deliver_faults: bool = False  # to the firmware's HardFault handler, as hardware would
    stdin: processes.Stream = subprocess.PIPE
    profile: Path | None = None  # see profiler/profiler.h
    baud: int | None = None  # if not the platform's
    console: str | None = None  # the one USART that is connected, if not all are
    flash: Path | None = None  # in which it is kept
    force: bool = False  # even if that is no flash file
    spi_flash: SpiFlash | None = None
    button_changes: Sequence[int] = ()  # see presses.py
    power_cut: int = 0  # at this flash operation, counted from 1
    ends_at_hash: bool = False
    until: str | None = None  # the output that ends the run
    most_ms: int | None = None
    tells_time: bool = False
    gdb: socket.socket | None = None  # on which it listens

    def with_room_for(self, ram_kib: int) -> "VirtualBoard":
        return replace(self, sram_kib=max(ram_kib, self.platform.sram_kib))

    def _ram(self) -> Iterator[str]:
        """RAM that no real chip has is all of the first bank's kind."""
        chip = self.platform
        kib = self.sram_kib or chip.sram_kib or chip.ram_kib
        first = chip.ram_kib if kib == chip.sram_kib else kib
        yield f"sram={chip.ram_origin},{first * KIB},1"
        if kib > first:
            yield f"sram={chip.ram_origin + first * KIB},{(kib - first) * KIB},0"
        if chip.ccm_kib:
            yield f"ccm={chip.ccm_origin},{chip.ccm_kib * KIB},0"

    def spi_cells(
        self, images: Sequence[Image], flash: Path | None
    ) -> AbstractContextManager[Path | None]:
        return self.spi_flash.cells(images, flash, self.force) if self.spi_flash else nullcontext()

    def command(self, flash: Path, spi_cells: Path | None = None) -> list[str]:
        settings = {
            "chip": self.platform.chip_description,
            "flash": f"{self.platform.flash_origin},{self.platform.flash_kib * KIB},{flash}",
            "seed": self.seed,
            "rng-fault": self.rng_fault,
            "baud": self.baud or self.platform.baud,
            "cut-power": self.power_cut,
            "deliver-faults": int(self.deliver_faults),
            "ends-at-hash": int(self.ends_at_hash),
            "tell-time": int(self.tells_time),
            "until": self.until,
            "max-ms": self.most_ms,
            "console": self.console,
            "presses": ",".join(map(str, self.button_changes)) or None,
            "spi-flash": spi_cells,
            "spi-bus": self.spi_flash and self.spi_flash.bus,
            "spi-select": self.spi_flash and self.spi_flash.select,
            "profile": self.profile,
            "gdb": self.gdb and self.gdb.fileno(),
        }
        words = (f"{name}={value}" for name, value in settings.items() if value is not None)
        return emulator_command(*words, *self._ram())

    @contextmanager
    def load(self, images: Sequence[Image]) -> Iterator[VirtualLink]:
        inherited = [self.gdb.fileno()] if self.gdb else []
        spi_cells = self.spi_cells(images, self.flash)
        with (
            flash_file.kept(self.platform, images, self.flash, self.force)
            if self.flash
            else flash_file.temporary(self.platform, images) as flash,
            spi_cells as cells,
            start_process(self.command(flash, cells), self.stdin, inherited) as (process, errors),
        ):
            yield VirtualLink(process, errors, images)

    def start(self, program: Path) -> AbstractContextManager[VirtualLink]:
        return self.load([elf_image(program)])
