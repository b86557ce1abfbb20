"""Calls one routine of an ELF file under tracer/, which follows its secrets."""

import random
import re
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
RETURN = 0x3F000000
MARKS = ["public", "public-flags", "public-bytes", "secret-bytes", "wiped"]  # as in tracer.h
REGISTERS = {f"r{n}": n for n in range(15)} | {"sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14}
FINDINGS = {
    "branch": "a secret decides a branch",
    "division": "a secret is divided, or divides",
    "access": "a secret decides whether memory is accessed",
    "address": "a secret is an address",
    "stack-left": "a secret stays in the dead stack; it was written",
    "register-left": "a secret stays in a register",
    "output-left": "a secret stays in the output after a failure",
    "below-stack": "memory below the stack pointer is used",
    "convention": "a callee-saved register or the stack pointer is not restored",
}


@dataclass(frozen=True)
class Argument:
    is_secret: bool
    is_buffer: bool
    number: int  # its value, or its size


@dataclass(frozen=True)
class Trace:
    result: int
    instructions: int
    on_secrets: int
    findings: Sequence[str]


def _memory(program: Program) -> Iterator[str]:
    """Pages that the segments take, joined where they touch."""
    segments = [x for x in program.elf.iter_segments("PT_LOAD") if x["p_memsz"]]
    if sum(x["p_memsz"] for x in segments) > MOST_MEMORY:
        raise UsageError(f"{program.path} takes more than {MOST_MEMORY >> 20} MiB of memory")
    regions: list[list[int]] = []
    for each in sorted(segments, key=lambda x: int(x["p_vaddr"])):
        start, end = each["p_vaddr"] // PAGE, -(-(each["p_vaddr"] + each["p_memsz"]) // PAGE)
        if not regions or start > regions[-1][1]:
            regions.append([start, end, 0])
        regions[-1][1:] = max(end, regions[-1][1]), regions[-1][2] | each["p_flags"] & 1
    for start, end, is_code in regions:
        yield f"region {start * PAGE} {(end - start) * PAGE} {'code' if is_code else 'data'}"
    yield from (f"bytes {x['p_vaddr']} {x.data().hex()}" for x in segments if x["p_filesz"])
    yield f"region {STACK} {STACK_BYTES} stack"
    yield f"region {RETURN} {PAGE} code"


def _marks(program: Program) -> Iterator[str]:
    """Those of code that the linker dropped have an address below any instruction's."""
    section = program.elf.get_section_by_name(".debug_sigm4_marks")
    for address, words in re.findall(rb"(?s)(.{4})([^\0]*)\0", section.data() if section else b""):
        kind, *names = words.decode(errors="replace").split() or [""]
        if kind not in MARKS or not set(names) <= set(REGISTERS):
            raise UsageError(f"{program.path} has a mark that this sigm4 does not know")
        first, second, *_ = *(REGISTERS[name] for name in names), 0, 0
        yield f"mark {int.from_bytes(address, 'little') & ~1} {MARKS.index(kind)} {first} {second}"


def _call(arguments: Sequence[Argument], seed: int) -> Iterator[str]:
    draw, sp = random.Random(seed), STACK + STACK_BYTES - PAGE
    yield f"register 13 {sp} 0"
    yield from (f"register {n} {draw.getrandbits(32)} 0" for n in (*range(13), *range(16, 48)))
    for number, each in enumerate(arguments):
        value, is_secret = each.number, each.is_secret and not each.is_buffer
        if each.is_buffer:
            value = BUFFERS + number * BUFFER_SPACING
            yield f"region {value} {-(-each.number // PAGE) * PAGE} data"
            yield f"bytes {value} {draw.randbytes(each.number).hex()}"
            yield f"secret {value} {each.number * each.is_secret}"
        if number < 4:
            yield f"register {number} {value} {is_secret:d}"
        else:
            yield f"bytes {sp + 4 * (number - 4)} {value.to_bytes(4, 'little').hex()}"
            yield f"secret {sp + 4 * (number - 4)} {4 * is_secret}"


def trace(
    program: Program,
    routine: str,
    arguments: Sequence[Argument] = (),
    *,
    may_index_the_stack: bool = False,
    seed: int = 0,
    seconds: float = 3600,
) -> Trace:
    start = program.address_of(routine)
    plan = [*_memory(program), *_marks(program), *_call(arguments, seed)]
    plan.append(f"run {start} {RETURN} {may_index_the_stack:d}\n")
    passed, output = processes.capture(
        [emulator(), "trace"], given="\n".join(plan), seconds=seconds
    )
    *lines, (outcome, *rest) = (line.split() for line in output.strip().splitlines() or ["error:"])
    if not passed:
        if outcome != "error":
            raise Failure(f"the run did not end: {' '.join(rest) or 'the tracer died'}")
        raise Failure(f"{' '.join(rest[1:])}, {program.locate(int(rest[0]), 0)}")
    findings = (f"{FINDINGS[x[0]]} {program.locate(int(x[1]), int(x[2]))}" for x in lines)
    result, instructions, on_secrets = map(int, rest)
    return Trace(result, instructions, on_secrets, list(dict.fromkeys(findings)))
