"""Builds a main of an implementation, and runs it on a board as a job."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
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
from mupq.running.parts import parts_of, seed_of
from mupq.running.workers import Workers
from mupq.virtual.board import VirtualBoard

AMPLE_RAM_KIB = 8192

T = TypeVar("T")


@dataclass
class Runner:
    builder: Builder
    board: Board
    deadline: Callable[[Implementation, str], Deadline] = lambda _, __: Deadline()
    is_watched: bool = False
    workers: Workers = field(default_factory=Workers)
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

    def outcome(self, job: Job[T]) -> T:
        (only,) = self.workers.outcomes([job])
        return only

    def run(self, each: Implementation, main: str, work: Work[T]) -> T:
        with self._explaining_overflows(each, main), self._suggesting_their_common(each):
            return self.outcome(self.job(each, main, work))

    def parts(self, rounds: int) -> list[range]:
        """Only a virtual board has a seed for each."""
        return parts_of(rounds) if isinstance(self.board, VirtualBoard) else [range(rounds)]

    def run_parts(
        self,
        each: Implementation,
        main: str,
        work: Callable[[int], Work[T]],
        parts: Sequence[range],
    ) -> list[T]:
        """`work` gets a part's number of rounds."""
        if not isinstance(board := self.board, VirtualBoard):
            return [self.run(each, main, work(len(part))) for part in parts]
        with self._explaining_overflows(each, main), self._suggesting_their_common(each):
            whole = self.job(each, main, work(0))
            boards = (replace(board, seed=seed_of(part, board.seed)) for part in parts)
            jobs = (
                replace(whole, board=x, work=work(len(part)), rounds=len(part))
                for x, part in zip(boards, parts, strict=True)
            )
            return list(self.workers.outcomes(jobs))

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

    def measure(self, each: Implementation, main: str, parts: Sequence[range] = ()) -> list[Round]:
        """Of those parts, or else all."""
        options, work = self.builder.options, partial(Rounds, main, each.primitive)
        if main == "stack":
            runs = [self.run(each, main, work(0))]
        else:
            runs = self.run_parts(each, main, work, parts or self.parts(options.iterations))
        rounds = [x for run in runs for x in run.rounds]
        if main in TIMED_KINDS:
            self.remarks.say(each, [x for run in runs for x in run.remarks])
        if line := next((line for x in rounds for line in x.unread), None):
            what = "lines that are no label with a whole number, which are not kept"
            self.remarks.say(each, [f"it prints {what}, such as {line[:80]!r}"])
        figures = [x.figures for x in rounds]
        if main == "stack":
            plausibility.check_stack(figures, options)
        elif main != "kernels":  # whose figures are means
            labels = labels_of("speed", each.primitive)
            plausibility.check_times(figures, labels, sum(run.seconds for run in runs), options)
        return rounds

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
            work = Rounds("stack", each.primitive, 0)
            try:
                (only,) = self.outcome(runner.job(each, "stack", work)).rounds
            except Failure:
                raise failure from None
            raise DoesNotFit(
                f"with {max(only.figures.values()):,} bytes of stack, the {main} firmware does not "
                f"fit in {options.ram_kib} KiB ({failure})"
            ) from None
