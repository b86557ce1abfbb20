"""Has tracer/ follow the secrets through one routine, and reads what it found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from elftools.elf.sections import ARMAttributesSection

from mupq.base.elf import Program
from mupq.base.errors import Failure, UsageError
from mupq.model.findings import Finding
from mupq.virtual.routine import ARGUMENT_REGISTERS, Routine, buffer_address, stack_address

# These two are as in tracer/state.h.
ORIGINS = 8
MARKS = ["public", "public-flags", "public-bytes", "secret-bytes", "wiped", "output"]
REGISTERS = {f"r{n}": n for n in range(15)} | {"sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14}
ARMV7 = 10  # as an ELF attribute; the Cortex-M4's ARMv7E-M has another number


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


def _origin_of(argument_number: int) -> int:
    """As a byte of shadow. They count down from the last, since the marks' count up."""
    return 1 << max(0, ORIGINS - 1 - argument_number)


def _is_for_an_m3(program: Program) -> bool:
    """By the architecture that the linker notes: the highest of all the objects'."""
    return any(
        each.tag == "TAG_CPU_ARCH" and each.value == ARMV7
        for section in program.elf.iter_sections()
        if isinstance(section, ARMAttributesSection)
        for vendor in section.iter_subsections("aeabi")
        for scope in vendor.iter_subsubsections()
        for each in scope.iter_attributes()
    )


def plan(routine: Routine, may_index_the_stack: bool = False) -> Iterator[str]:
    """The lines of tracer/tracer.h."""
    yield from _marks(routine.program)
    for number, each in enumerate(routine.arguments):
        if not each.is_secret:
            continue
        if each.is_buffer:
            yield f"secret-bytes {buffer_address(number)} {each.number} {_origin_of(number)}"
        elif number < ARGUMENT_REGISTERS:
            yield f"secret-register {number} {_origin_of(number)}"
        else:
            yield f"secret-bytes {stack_address(number)} 4 {_origin_of(number)}"
    yield f"follow {may_index_the_stack:d} {_is_for_an_m3(routine.program):d}"


def _path(program: Program, pc: int, returns: Sequence[int]) -> list[str]:
    """A far jump looks like a call of the function that it is in."""
    names = map(program.name_at, (*(x - 2 for x in reversed(returns)), pc))
    return [name for name, _ in groupby(names)]


def trace(routine: Routine, may_index_the_stack: bool = False) -> Trace:
    program = routine.program
    result, lines = routine.call(secrets=list(plan(routine, may_index_the_stack)))
    if not (lines and lines[-1].startswith("followed ")):
        raise Failure(f"{routine.name} returned in a way that cannot be followed")
    _, instructions, on_secrets = lines.pop().split()
    origins = [
        (_origin_of(number), f"argument {number + 1}")
        for number, each in enumerate(routine.arguments)
        if each.is_secret
    ]
    findings = []
    for kind, *numbers in map(str.split, lines):
        shadow, pc, *returns = map(int, numbers)
        path = _path(program, pc, returns)
        if kind == "origin":
            call = program.place_of(returns[0] - 2 if returns else pc)
            origins.append((shadow, f"{' > '.join(path)}, called at {call}"))
        else:
            sources = tuple(name for bit, name in origins if bit & shadow)
            findings.append(Finding(kind, tuple(path), program.place_of(pc), sources))
    return Trace(result, int(instructions), int(on_secrets), findings)
