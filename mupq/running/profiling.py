"""One round of the speed firmware on the virtual board, with its call tree."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq.base.elf import Program
from mupq.base.errors import Failure, Skipped
from mupq.building.builder import Builder
from mupq.model.call_tree import Call
from mupq.model.implementation import Implementation
from mupq.model.primitives import Primitive
from mupq.running.batch import Remarks
from mupq.running.protocol import Run, read_rounds
from mupq.running.rig import Rig
from mupq.virtual.board import VirtualBoard

FRAMEWORK = re.compile(r"(hal|send)_\w+|mem(cpy|cmp|set)|(PQCLEAN_)?randombytes|timer_setup")


def _call_tree(text: str, names: Mapping[int, str]) -> Call:
    """From the lines that virtual/profiler/profiler.h describes."""
    calls: list[Call] = []
    for line in text.splitlines():
        caller, address, *figures = map(int, line.split())
        count, cycles, entry_sp, lowest_sp, unaligned, flash_cycles = figures
        name = names.get(address, f"0x{address:08X}")
        calls.append(Call(name, count, cycles, entry_sp, lowest_sp, unaligned, flash_cycles))
        if len(calls) > 1:
            calls[caller].callees.append(calls[-1])
    return calls[0]


def _timed_calls(root: Call) -> list[Call]:
    """In order, what the function that reads the timer calls of the scheme."""
    timing = (x[-2] for x in root.paths() if x[-1].name == "hal_get_time")
    return [x for caller in timing for x in caller.callees if not FRAMEWORK.fullmatch(x.name)]


def _operations(root: Call, primitive: Primitive) -> dict[str, Call]:
    """The outermost call of each, without the prefix of the scheme's symbols. Where a name is a
    macro, the order of the calls tells."""
    found, timed = {}, _timed_calls(root)
    for number, operation in enumerate(primitive.operations):
        function = operation.function
        if paths := [path for path in root.paths() if path[-1].name.endswith(function)]:
            found[operation.label] = min(paths, key=len)[-1]
        elif len(timed) == len(primitive.operations):
            found[operation.label] = timed[number]
        else:
            raise Failure(f"the firmware calls no function named {function}; was it inlined?")
    first = primitive.operations[0]
    prefix = found[first.label].name.removesuffix(first.function)
    for *_, call in root.paths():
        call.name = call.name.removeprefix(prefix).removeprefix("sigm4_")
    return found


@dataclass
class Profiler:
    builder: Builder
    board: VirtualBoard
    seconds: float
    measured: dict[Implementation, dict[str, Call]] = field(default_factory=dict)
    remarks: Remarks = field(default_factory=Remarks)

    def measure(self, each: Implementation) -> None:
        if self.builder.options.limit(each).has_given_keys:
            advice = f"profile it with --ram {each.ample_ram_kib}"
            raise Skipped(f"not all its operations fit the board; {advice}")
        rig = Rig(self.builder, self.board, remarks=self.remarks)
        rig.in_place_or_apart(each, lambda chosen: self._measure(each, chosen.builder))

    def _measure(self, each: Implementation, builder: Builder) -> None:
        program = builder.program(each, "speed")
        names = Program(program).functions()
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
            file = Path(folder, "profile")
            file.write_text("".join(f"{address}\n" for address in sorted(names)))
            with replace(self.board, profile=file).start(program) as link:
                read_rounds(Run(link, self.seconds), "speed", each.primitive, 1)
                while link.read(self.seconds):  # the file is written as the run ends
                    pass
                self.remarks.say(each, link.remarks())
            self.measured[each] = _operations(_call_tree(file.read_text(), names), each.primitive)
