"""Calls one routine of an ELF file on a bare core, by a plan that tracer/plan.c carries out."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mupq.base import processes
from mupq.base.elf import Program
from mupq.base.errors import Failure, UsageError
from mupq.virtual.emulators import emulator

PAGE = 4096
MOST_MEMORY = 64 << 20
STACK, STACK_BYTES = 0x2F000000, 8 << 20
BUFFERS, BUFFER_SPACING, MOST_BUFFER_BYTES = 0x30000000, 1 << 21, 1 << 20
RETURN, UNDEFINED_INSTRUCTION = 0x3F000000, "00de"
EXECUTABLE, WRITABLE = 1, 2  # a segment's flags
ARMV7 = 10  # as an ELF attribute; the Cortex-M4's ARMv7E-M has another number
ORIGINS = 8  # as in tracer.h


@dataclass(frozen=True)
class Argument:
    is_secret: bool
    is_buffer: bool
    number: int  # its value, or its size


def origin_of(argument_number: int) -> int:
    """As a byte of shadow. They count down from the last, since the marks' count up."""
    return 1 << max(0, ORIGINS - 1 - argument_number)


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
        yield f"region {start * PAGE} {(end - start) * PAGE} {kind}"
    for segment in program.elf.iter_segments("PT_LOAD"):
        if segment["p_filesz"]:
            yield f"bytes {segment['p_vaddr']} {segment.data().hex()}"
    yield f"region {STACK} {STACK_BYTES} stack"
    yield f"region {RETURN} {PAGE} code"
    yield f"bytes {RETURN} {UNDEFINED_INSTRUCTION}"


def _arguments(arguments: Sequence[Argument], seed: int) -> Iterator[str]:
    draw, sp = random.Random(seed), STACK + STACK_BYTES - PAGE
    yield f"register 13 {sp} 0"
    yield from (f"register {n} {draw.getrandbits(32)} 0" for n in (*range(13), *range(16, 48)))
    for number, each in enumerate(arguments):
        value, shadow = each.number, origin_of(number) * each.is_secret
        if each.is_buffer:
            value = BUFFERS + number * BUFFER_SPACING
            yield f"region {value} {-(-each.number // PAGE) * PAGE} data"
            yield f"bytes {value} {draw.randbytes(each.number).hex()}"
            yield f"secret {value} {each.number} {shadow}"
            shadow = 0
        if number < 4:
            yield f"register {number} {value} {shadow}"
        else:
            yield f"bytes {sp + 4 * (number - 4)} {value.to_bytes(4, 'little').hex()}"
            yield f"secret {sp + 4 * (number - 4)} 4 {shadow}"


def _is_for_an_m3(program: Program) -> bool:
    """By the architecture that the linker notes: the highest of all the objects'."""
    return any(
        each.tag == "TAG_CPU_ARCH" and each.value == ARMV7
        for section in program.elf.iter_sections("SHT_ARM_ATTRIBUTES")
        for vendor in section.iter_subsections("aeabi")
        for scope in vendor.iter_subsubsections()
        for each in scope.iter_attributes()
    )


@dataclass(frozen=True)
class Routine:
    program: Program
    name: str
    arguments: Sequence[Argument] = ()
    seed: int = 0
    seconds: float = 3600

    def call(
        self,
        marks: Sequence[str] = (),
        may_index_the_stack: bool = False,
        timing: Sequence[str] = (),
        is_in_flash: bool = False,
    ) -> list[list[str]]:
        """The words of each line that comes back. `timing` is for main.c's command line."""
        start = self.program.address_of(self.name)
        plan = [*_memory(self.program, start if is_in_flash else None), *marks]
        plan += [
            *_arguments(self.arguments, self.seed),
            f"run {start} {RETURN} {may_index_the_stack:d} {_is_for_an_m3(self.program):d}\n",
        ]
        passed, output = processes.capture(
            [emulator(), "trace", *timing], given="\n".join(plan), seconds=self.seconds
        )
        lines = [line.split() for line in output.strip().splitlines() or ["error:"]]
        if not passed:
            outcome, *rest = lines[-1]
            if outcome != "error":
                raise Failure(f"the run did not end: {' '.join(rest) or 'the tracer died'}")
            raise Failure(f"{' '.join(rest[1:])}, {self.program.locate(int(rest[0]), 0)}")
        return lines
