"""A builder and a board together: runs one main of one implementation."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from mupq.base.errors import DoesNotFit, Failure, NotGivenBack, OutOfMemory
from mupq.base.links import Board
from mupq.building.builder import Builder
from mupq.model.implementation import Implementation
from mupq.model.platforms import DEFAULT, platforms
from mupq.model.primitives import SIGNATURE
from mupq.model.results import MOST_PRINTED, TIMED_KINDS, Printed, Round, labels_of
from mupq.running import plausibility
from mupq.running.batch import Remarks
from mupq.running.protocol import Run, read_rounds
from mupq.virtual.board import VirtualBoard

AMPLE_RAM_KIB = 8192
PATIENT_SECONDS = 1000

T = TypeVar("T")


@dataclass
class Rig:
    builder: Builder
    board: Board
    seconds_a_round: Callable[[Implementation, str], float] = lambda _, __: PATIENT_SECONDS
    seconds_to_start: float = math.inf
    seed: int | None = None  # of the board's RNG, if it has one
    remarks: Remarks = field(default_factory=Remarks)
    signing_apart: set[Implementation] = field(default_factory=set)

    @contextmanager
    def run(self, implementation: Implementation, main: str) -> Iterator[Run]:
        try:
            with self.board.start(self.builder.program(implementation, main)) as link:
                yield Run(link, self.seconds_a_round(implementation, main), self.seconds_to_start)
        except OutOfMemory as failure:
            raise self._diagnose(implementation, main, failure) from None

    @property
    def _apart(self) -> "Rig":
        return replace(self, builder=self.builder.signing_apart)

    def in_place_or_apart(self, each: Implementation, work: Callable[["Rig"], T]) -> T:
        """Does the work again with separate buffers, if a foreign signer fails at it in place."""
        if each in self.signing_apart:
            return work(self._apart)
        try:
            return work(self)
        except NotGivenBack:
            if each.family or each.primitive != SIGNATURE:
                raise
        outcome = work(self._apart)
        self.signing_apart.add(each)
        self.remarks.say(each, ["it cannot sign in place, so it was given separate buffers"])
        return outcome

    def measure(self, each: Implementation, main: str) -> list[Round]:
        return self.in_place_or_apart(each, lambda rig: rig._measure(each, main))

    def _measure(self, each: Implementation, main: str) -> list[Round]:
        options = self.builder.options
        with suppress(OutOfMemory):  # which the run meets again, and explains
            self.builder.program(each, main)  # so that building does not count as time that passed
        started = time.monotonic()
        with self.run(each, main) as firmware:
            count = 0 if main == "stack" else options.iterations
            rounds = read_rounds(firmware, main, each.primitive, count)
            if main in TIMED_KINDS:
                self.remarks.say(each, firmware.link.remarks())
        if line := next((line for x in rounds for line in x.unread), None):
            what = "lines that are no label with a whole number, which are not kept"
            self.remarks.say(each, [f"it prints {what}, such as {line[:80]!r}"])
        figures = [x.figures for x in rounds]
        if main == "stack":
            plausibility.check_stack(figures, options)
        elif main != "kernels":  # whose figures are means
            labels = labels_of("speed", each.primitive)
            plausibility.check_times(figures, labels, time.monotonic() - started, options)
        return rounds

    def printed(self, each: Implementation, rounds: Sequence[Round]) -> Printed:
        """The code's own figures, for the one result of these rounds."""
        found = tuple(pair for x in rounds for pair in x.printed)
        if len(found) > MOST_PRINTED:
            what = f"a result keeps only the first {MOST_PRINTED:,} of the figures that it prints"
            self.remarks.say(each, [what])
        return found[:MOST_PRINTED]

    def _diagnose(self, each: Implementation, main: str, failure: Failure) -> Failure:
        """Tells code that is too big for the board from code that would overflow any."""
        options = self.builder.options
        virtual = options.platform if options.platform.is_modelled else platforms()[DEFAULT]
        roomy = replace(options, platform=virtual, other_ram_kib=AMPLE_RAM_KIB, opencm3=None)
        board = VirtualBoard(virtual, sram_kib=AMPLE_RAM_KIB)
        try:
            with board.start(Builder(roomy).program(each, "stack")) as link:
                (only,) = read_rounds(Run(link, PATIENT_SECONDS), "stack", each.primitive, 0)
        except Failure:
            return failure
        return DoesNotFit(
            f"with {max(only.figures.values()):,} bytes of stack, the {main} firmware does not "
            f"fit in {options.ram_kib} KiB ({failure})"
        )
