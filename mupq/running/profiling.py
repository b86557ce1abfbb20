"""One round of the speed firmware on the virtual board, or one routine, with its call tree."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq.base.elf import Program
from mupq.base.errors import Failure
from mupq.model.build_options import BuildOptions
from mupq.model.call_tree import Call, Line
from mupq.model.implementation import Implementation, Limit
from mupq.model.primitives import Primitive
from mupq.running.jobs import Job
from mupq.running.protocol import read_rounds
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard
from mupq.virtual.faults import is_named
from mupq.virtual.profile_file import ProfileFile
from mupq.virtual.routine import Routine

FRAMEWORK = re.compile(r"(hal|send)_\w+|mem(cpy|cmp|set)|(PQCLEAN_)?randombytes|timer_setup")


def _timed_calls(root: Call) -> list[Call]:
    """In order, what the function that reads the timer calls of the scheme."""
    timing = (x[-2] for x in root.paths() if x[-1].name == "hal_get_time")
    return [x for caller in timing for x in caller.callees if not FRAMEWORK.fullmatch(x.name)]


def _operations(root: Call, primitive: Primitive, limit: Limit) -> dict[str, Call]:
    """The outermost call of each that ran. For a name that is a macro, their order tells."""
    found, timed = {}, _timed_calls(root)
    left_out = {Limit.NO_KEYPAIR: 1, Limit.VERIFY_ONLY: 2}.get(limit, 0)
    for number, operation in list(enumerate(primitive.operations))[left_out:]:
        function = operation.function
        if paths := [x for x in root.paths() if is_named(x[-1].name, [f"*{function}"])]:
            found[operation.label] = min(paths, key=len)[-1]
        elif len(timed) == len(primitive.operations):
            found[operation.label] = timed[number]
        else:
            raise Failure(f"the firmware calls no function named {function}; was it inlined?")
    return found


def _drop_prefixes(root: Call, primitive: Primitive) -> None:
    """That of a scheme's symbols is what stands before the name of its folder."""
    names = (path[-1].name.partition(primitive.folder) for path in root.paths())
    prefixes = Counter(prefix for prefix, folder, _ in names if folder).most_common(1)
    for *_, call in root.paths():
        for prefix in (*dict(prefixes), "sigm4_"):
            call.name = call.name.removeprefix(prefix)


@dataclass(frozen=True)
class Profiling:
    primitive: Primitive
    listed: str | None  # a function

    def carry_out(self, job: Job[object], program: Path) -> tuple[Call, list[Line], list[str]]:
        """The call tree, the listing, and the board's remarks."""
        assert isinstance(job.board, VirtualBoard)
        file = ProfileFile(program.with_name("profile"), Program(program), self.listed)
        with replace(job, board=replace(job.board, profile=file.path)).started(program) as run:
            read_rounds(run, "speed", self.primitive, 1)
            while run.link.read(run.seconds):  # the file is written as the run ends
                pass
            remarks = run.link.remarks()
        return *file.read(), remarks


@dataclass
class Profiler:
    runner: Runner
    listed: str | None = None
    listings: dict[Implementation, list[Line]] = field(default_factory=dict)
    measured: dict[Implementation, dict[str, Call]] = field(default_factory=dict)

    def measure(self, each: Implementation) -> None:
        work = Profiling(each.primitive, self.listed)
        root, self.listings[each], remarks = self.runner.in_place_or_apart(
            each, lambda runner: runner.job(each, "speed", work).run()
        )
        self.runner.remarks.say(each, remarks)
        self.measured[each] = _operations(
            root, each.primitive, self.runner.builder.options.limit(each)
        )
        _drop_prefixes(root, each.primitive)


def time_routine(
    routine: Routine, build: BuildOptions, listed: str | None
) -> tuple[Call, list[Line]]:
    """From its first instruction up to and with its return."""
    with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
        file = ProfileFile(Path(folder, "profile"), routine.program, listed)
        timing = f"chip={build.platform.chip_description}", f"megahertz={build.timed_mhz}"
        routine.call(timing=[*timing, f"profile={file.path}"], is_in_flash=build.on_fast_clock)
        root, listing = file.read()
    for *_, call in root.paths():
        call.callees = [callee for callee in call.callees if callee.name]  # not its return address
    return root.callees[0], listing
