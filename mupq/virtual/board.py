"""The virtual STM32F407 as a board."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mupq import processes
from mupq.boards.link import Link, ProcessLink, start_process
from mupq.errors import Failure, OutOfMemory
from mupq.virtual.image import Image
from mupq.virtual.native import emulator

SRAM_KIB = 128
RNG_FAULTS = ["none", "seed-once", "seed", "clock", "stuck"]  # in the order of core/machine.h


class VirtualLink(ProcessLink):
    def __init__(self, process: processes.Process, errors: IO[bytes], image: Image) -> None:
        super().__init__(process, errors)
        self.image = image

    def failure(self, symptom: str) -> Failure:
        report = re.search(r"^(\d+) (\d+) \d+ (.*)", self.last_words(), re.MULTILINE)
        if not report:
            return super().failure(symptom)
        place, cause = self.image.locate(int(report[1]), int(report[2])), report[3]
        if cause == "stopped":
            return Failure(f"{symptom}; it was {place}")
        kind = OutOfMemory if cause.startswith("stack overflow") else Failure
        return kind(f"{symptom}: {cause}, {place}")


@dataclass
class VirtualBoard:
    seed: int = 0
    ram_kib: int = SRAM_KIB
    rng_fault: str = "none"
    deliver_faults: bool = False  # to the firmware's HardFault handler, as hardware would
    stdin: processes.Stream = subprocess.PIPE
    profile: Path | None = None  # see core/profile.c
    count_unaligned: bool = False

    @contextmanager
    def start(self, program: Path) -> Iterator[Link]:
        image = Image(program)
        options = (
            self.seed,
            self.ram_kib,
            RNG_FAULTS.index(self.rng_fault),
            int(self.deliver_faults),
        )
        with tempfile.NamedTemporaryFile(prefix="sigm4-", buffering=0) as flash:
            flash.write(image.flash)
            command = [str(emulator()), flash.name, *map(str, options)]
            command += [str(self.profile), str(int(self.count_unaligned))] if self.profile else []
            with start_process(command, self.stdin) as (process, errors):
                yield VirtualLink(process, errors, image)
