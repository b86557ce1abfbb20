"""Calls one routine of an ELF file on a bare core, by the plan of virtual-board/routine/."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mupq.base import processes
from mupq.base.elf import Program
from mupq.base.errors import Failure, UsageError
from mupq.virtual.emulators import emulator_command

PAGE = 4096
MOST_MEMORY = 64 << 20
STACK, STACK_BYTES = 0x2F000000, 8 << 20
BUFFERS, BUFFER_SPACING, MOST_BUFFER_BYTES = 0x30000000, 1 << 21, 1 << 20
FIRST_SP = STACK + STACK_BYTES - PAGE
RETURN, RETURNED = 0x3F000000, "it returned "  # see routine/call.h
ARGUMENT_REGISTERS = 4
EXECUTABLE, WRITABLE = 1, 2  # a segment's flags


@dataclass(frozen=True)
class Argument:
    is_secret: bool
    is_buffer: bool
    number: int  # its value, or its size


def buffer_address(argument_number: int) -> int:
    return BUFFERS + argument_number * BUFFER_SPACING


def stack_address(argument_number: int) -> int:
    """Of an argument for which there is no register."""
    return FIRST_SP + 4 * (argument_number - ARGUMENT_REGISTERS)


def _regions(program: Program) -> list[list[int]]:
    """The first page, the end and the flags of each. Segments that share a page are joined."""
    segments = [x for x in program.elf.iter_segments("PT_LOAD") if x["p_memsz"]]
    if sum(x["p_memsz"] for x in segments) > MOST_MEMORY:
        raise UsageError(f"{program.path} takes more than {MOST_MEMORY >> 20} MiB of memory")
    regions: list[list[int]] = []
    for each in sorted(segments, key=lambda x: int(x["p_vaddr"])):
        start, end = each["p_vaddr"] // PAGE, -(-(each["p_vaddr"] + each["p_memsz"]) // PAGE)
        is_alike = regions and regions[-1][2] == each["p_flags"]
        if not regions or start >= regions[-1][1] + bool(is_alike):
            regions.append([start, end, 0])
        regions[-1][1:] = max(end, regions[-1][1]), regions[-1][2] | each["p_flags"]
    return regions


def _memory(program: Program, flash_at: int | None) -> Iterator[str]:
    for start, end, flags in _regions(program):
        kind = "code" if flags & EXECUTABLE else "data"
        if flash_at is not None and start <= flash_at // PAGE < end:
            if flags & WRITABLE:
                raise UsageError(f"the routine lies among data, so {program.path} is not for flash")
            kind = "flash"
        yield f"memory {start * PAGE} {(end - start) * PAGE} {kind}"
    for segment in program.elf.iter_segments("PT_LOAD"):
        if segment["p_filesz"]:
            yield f"bytes {segment['p_vaddr']} {segment.data().hex()}"
    yield f"memory {STACK} {STACK_BYTES} data"
    yield f"memory {RETURN} {PAGE} code"


def _arguments(arguments: Sequence[Argument], seed: int) -> Iterator[str]:
    draw = random.Random(seed)
    yield f"register 13 {FIRST_SP}"
    yield from (f"register {n} {draw.getrandbits(32)}" for n in (*range(13), *range(16, 48)))
    for number, each in enumerate(arguments):
        value = buffer_address(number) if each.is_buffer else each.number
        if each.is_buffer:
            yield f"memory {value} {-(-each.number // PAGE) * PAGE} data"
            yield f"bytes {value} {draw.randbytes(each.number).hex()}"
        if number < ARGUMENT_REGISTERS:
            yield f"register {number} {value}"
        else:
            yield f"bytes {stack_address(number)} {value.to_bytes(4, 'little').hex()}"


@dataclass(frozen=True)
class Routine:
    program: Program
    name: str
    arguments: Sequence[Argument] = ()
    seed: int = 0
    seconds: float = 3600

    def plan(self, is_in_flash: bool = False) -> Iterator[str]:
        start = self.program.address_of(self.name)
        yield from _memory(self.program, start if is_in_flash else None)
        yield from _arguments(self.arguments, self.seed)
        yield f"call {start} {RETURN}"

    def call(
        self, timing: Sequence[str] = (), is_in_flash: bool = False, secrets: Sequence[str] = ()
    ) -> tuple[int, list[str]]:
        """Its result, and the lines that the tracer wrote.

        `timing` is for main.c's command line, and `secrets` has the lines of tracer/tracer.h.
        """
        command = emulator_command("call", *timing, *(["secrets=1"] if secrets else []))
        plan = "\n".join([*self.plan(is_in_flash), *secrets, ""])
        _, output = processes.capture(command, stdin=plan, seconds=self.seconds)
        *lines, last = output.splitlines() or [""]
        ending = re.fullmatch(r"(\d+) \d+ \d+ (.*)", last)
        if not ending:
            cause = last.removeprefix("error: ") or "the virtual board died"
            raise Failure(f"the run did not end: {cause}")
        pc, cause = int(ending[1]), ending[2]
        if not cause.startswith(RETURNED):
            raise Failure(f"{cause}, {self.program.locate(pc, 0)}" if pc else cause)
        return int(cause.removeprefix(RETURNED)), lines
