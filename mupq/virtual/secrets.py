"""Has tracer/ follow the secrets through one routine, and reads what it found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from mupq.base.elf import Program
from mupq.base.errors import UsageError
from mupq.model.findings import Finding
from mupq.virtual.routine import Routine, origin_of

MARKS = ["public", "public-flags", "public-bytes", "secret-bytes", "wiped", "output"]  # tracer.h's
REGISTERS = {f"r{n}": n for n in range(15)} | {"sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14}


@dataclass(frozen=True)
class Trace:
    result: int
    instructions: int
    on_secrets: int
    findings: Sequence[Finding]


def _marks(program: Program) -> Iterator[str]:
    """Those of code that the linker dropped have an address below any instruction's."""
    section = program.elf.get_section_by_name(".debug_sigm4_marks")
    for address, words in re.findall(rb"(?s)(.{4})([^\0]*)\0", section.data() if section else b""):
        kind, *names = words.decode(errors="replace").split() or [""]
        if kind not in MARKS or not set(names) <= set(REGISTERS):
            raise UsageError(f"{program.path} has a mark that this sigm4 does not know")
        first, second, *_ = *(REGISTERS[name] for name in names), 0, 0
        yield f"mark {int.from_bytes(address, 'little') & ~1} {MARKS.index(kind)} {first} {second}"


def _path(program: Program, pc: int, returns: Sequence[int]) -> list[str]:
    """A far jump looks like a call of the function that it is in."""
    names = map(program.name_at, (*(x - 2 for x in reversed(returns)), pc))
    return [name for name, _ in groupby(names)]


def trace(routine: Routine, may_index_the_stack: bool = False) -> Trace:
    program = routine.program
    *lines, (_, *totals) = routine.call(list(_marks(program)), may_index_the_stack)
    origins = [
        (origin_of(number), f"argument {number + 1}")
        for number, each in enumerate(routine.arguments)
        if each.is_secret
    ]
    findings = []
    for kind, *numbers in lines:
        shadow, pc, *returns = map(int, numbers)
        path = _path(program, pc, returns)
        if kind == "origin":
            call = program.place_of(returns[0] - 2 if returns else pc)
            origins.append((shadow, f"{' > '.join(path)}, called at {call}"))
        else:
            sources = tuple(name for bit, name in origins if bit & shadow)
            findings.append(Finding(kind, tuple(path), program.place_of(pc), sources))
    result, instructions, on_secrets = map(int, totals)
    return Trace(result, instructions, on_secrets, findings)
