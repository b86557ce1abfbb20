"""One round of the speed firmware on the virtual board, or one routine, with its call tree."""

import re
from dataclasses import dataclass, field, replace

from mupq.base.elf import Program
from mupq.base.errors import Failure, Skipped
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.call_tree import Call, Line
from mupq.model.implementation import Implementation
from mupq.model.primitives import Primitive
from mupq.running.batch import Remarks
from mupq.running.protocol import Run, read_rounds
from mupq.running.rig import Rig
from mupq.virtual import profile_file
from mupq.virtual.board import VirtualBoard
from mupq.virtual.routine import Routine

FRAMEWORK = re.compile(r"(hal|send)_\w+|mem(cpy|cmp|set)|(PQCLEAN_)?randombytes|timer_setup")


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
    listed: str | None = None  # a function
    listings: dict[Implementation, list[Line]] = field(default_factory=dict)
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
        with profile_file.prepared(Program(program), self.listed) as file:
            with replace(self.board, profile=file.path).start(program) as link:
                read_rounds(Run(link, self.seconds), "speed", each.primitive, 1)
                while link.read(self.seconds):  # the file is written as the run ends
                    pass
                self.remarks.say(each, link.remarks())
            root, self.listings[each] = file.read()
        self.measured[each] = _operations(root, each.primitive)


def time_routine(
    routine: Routine, build: BuildOptions, listed: str | None
) -> tuple[Call, list[Line]]:
    """From its first instruction up to and with its return."""
    with profile_file.prepared(routine.program, listed) as file:
        timing = f"chip={build.platform.chip_description}", f"megahertz={build.timed_mhz}"
        routine.call(timing=[*timing, f"profile={file.path}"], is_in_flash=build.on_fast_clock)
        root, listing = file.read()
    for *_, call in root.paths():
        call.callees = [callee for callee in call.callees if callee.name]  # not its return address
    return root.callees[0], listing
