"""Builds a main of an implementation, and runs it on a board as a job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TypeVar

from mupq.base.errors import DoesNotFit, Failure, NotGivenBack, OutOfMemory
from mupq.base.links import Board
from mupq.building.builder import Builder
from mupq.building.firmware import PQM4_HASHING, PQM4_KERNELS_M4
from mupq.model.implementation import KECCAK_M4, Implementation
from mupq.model.platforms import DEFAULT, Platform, model_of, platforms
from mupq.model.primitives import SIGNATURE
from mupq.model.product import Product
from mupq.model.results import TIMED_KINDS, Round, labels_of
from mupq.running import plausibility
from mupq.running.batch import Remarks
from mupq.running.connection import recorded_as
from mupq.running.jobs import Deadline, Job, Rounds, Work
from mupq.virtual.board import VirtualBoard

AMPLE_RAM_KIB = 8192

T = TypeVar("T")


@dataclass
class Runner:
    builder: Builder
    board: Board
    deadline: Callable[[Implementation, str], Deadline] = lambda _, __: Deadline()
    is_watched: bool = False
    remarks: Remarks = field(default_factory=Remarks)
    signing_apart: set[Implementation] = field(default_factory=set)

    @property
    def platform(self) -> Platform:
        """That its figures are of."""
        return recorded_as(self.builder.options.platform, self.board)

    def job(self, each: Implementation, main: str, work: Work[T]) -> Job[T]:
        product = self.builder.product(each, main)
        program, deadline = product.path.read_bytes(), self.deadline(each, main)
        return Job(product, program, self.board, work, deadline, self.is_watched)

    def product(self, each: Implementation, main: str) -> Product:
        with self._explaining_overflows(each, main):
            return self.builder.product(each, main)

    def run(self, each: Implementation, main: str, work: Work[T]) -> T:
        with self._explaining_overflows(each, main), self._suggesting_their_common(each):
            return self.job(each, main, work).run()

    def in_place_or_apart(self, each: Implementation, attempt: Callable[["Runner"], T]) -> T:
        """Tries again with separate buffers, if a foreign signer fails in place."""
        if each not in self.signing_apart:
            try:
                return attempt(self)
            except NotGivenBack:
                if each.family or each.primitive != SIGNATURE:
                    raise
        outcome = attempt(replace(self, builder=self.builder.signing_apart))
        self.signing_apart.add(each)
        self.remarks.say(each, ["it cannot sign in place, so it gets separate buffers"])
        return outcome

    def measure(self, each: Implementation, main: str) -> list[Round]:
        options = self.builder.options
        numbers = range(0 if main == "stack" else options.iterations)
        measured = self.run(each, main, Rounds(main, each.primitive, numbers))
        if main in TIMED_KINDS:
            self.remarks.say(each, measured.remarks)
        if line := next((line for x in measured.rounds for line in x.unread), None):
            what = "lines that are no label with a whole number, which are not kept"
            self.remarks.say(each, [f"it prints {what}, such as {line[:80]!r}"])
        figures = [x.figures for x in measured.rounds]
        if main == "stack":
            plausibility.check_stack(figures, options)
        elif main != "kernels":  # whose figures are means
            labels = labels_of("speed", each.primitive)
            plausibility.check_times(figures, labels, measured.seconds, options)
        return measured.rounds

    @contextmanager
    def _suggesting_their_common(self, each: Implementation) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            ours = each.tree.files(*PQM4_HASHING, *PQM4_KERNELS_M4, *KECCAK_M4)
            place = str(failure).partition("; it was ")[0]  # which follows a timeout
            is_within = any(f" at {PurePath(x).name}:" in place for x in ours)
            has_a_choice = not (each.family or self.builder.options.pqm4_common)
            if type(failure) is Failure and is_within and has_a_choice:
                hint = "that is sigm4's code, and --pqm4-common gives it pqm4's"
                raise Failure(f"{failure}; {hint}") from None
            raise

    @contextmanager
    def _explaining_overflows(self, each: Implementation, main: str) -> Iterator[None]:
        """Tells code that is too big for the board from code that would overflow any."""
        try:
            yield
        except OutOfMemory as failure:
            options = self.builder.options
            virtual = model_of(options.platform) or platforms()[DEFAULT]
            roomy = replace(options, platform=virtual, other_ram_kib=AMPLE_RAM_KIB, opencm3=None)
            runner = Runner(Builder(roomy), VirtualBoard(virtual, sram_kib=AMPLE_RAM_KIB))
            work = Rounds("stack", each.primitive, range(0))
            try:
                (only,) = runner.job(each, "stack", work).run().rounds
            except Failure:
                raise failure from None
            raise DoesNotFit(
                f"with {max(only.figures.values()):,} bytes of stack, the {main} firmware does not "
                f"fit in {options.ram_kib} KiB ({failure})"
            ) from None
