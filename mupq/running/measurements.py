"""Takes the stack, the cycles, the share of hashing and the code size of implementations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mupq.base import processes
from mupq.base.errors import Failure, Skipped
from mupq.model.implementation import Implementation
from mupq.model.results import MOST_PRINTED, TIMED_KINDS, Printed, Provenance, Result, Round
from mupq.running import provenance, variation
from mupq.running.batch import Task
from mupq.running.parts import Shard
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

MEASURED_KINDS = ["stack", "speed", "hashing", "size"]
PRINTING = "it prints, and its cycles include the time that this takes"

Blanks = Sequence[Result]  # one for each round, with no figures yet


def main_of(kind: str) -> str:
    return "speed" if kind == "host" else kind


def _trouble(blank: Result, cause: Failure) -> Result:
    """A skip or a failure is a result too, or it would look like a row not asked for."""
    kind = "skipped" if isinstance(cause, Skipped) else "failed"
    if kind == "skipped" or not blank.fast_mhz:
        blank = replace(blank, provenance=replace(blank.provenance, clock="none"), fast_mhz=0)
    return replace(blank, kind=kind, reason=str(cause), measurement=blank.kind)


@dataclass
class Measurements:
    runner: Runner
    keep: Callable[[Sequence[Result]], None]  # gets each run's results as it ends
    earlier: Sequence[Result] = ()  # what need not be measured again
    known_spreads: variation.KnownSpreads | None = None  # if the rounds are to be enough
    taken: list[Result] = field(default_factory=list)

    def printed(self, each: Implementation, rounds: Sequence[Round]) -> Printed:
        """The code's own figures, for the one result of these rounds."""
        found = tuple(pair for x in rounds for pair in x.printed)
        if len(found) > MOST_PRINTED:
            what = f"a result keeps only the first {MOST_PRINTED:,} of the figures that it prints"
            self.runner.remarks.say(each, [what])
        return found[:MOST_PRINTED]

    def results(
        self, each: Implementation, blanks: Blanks, rounds: Sequence[Round]
    ) -> list[Result]:
        return [
            replace(blank, figures=x.figures, printed=self.printed(each, [x]))
            for blank, x in zip(blanks, rounds, strict=True)
        ]

    def _finished(self, blank: Result, parts: Sequence[range]) -> list[Result]:
        """The earlier results of the same code and seed, if they are enough."""
        wanted = blank.whose, blank.population, blank.seed
        done = [x for x in self.earlier if (x.whose, x.population, x.seed) == wanted]
        numbers = range(len(done)) if blank.seed is None else {x.round for x in done}
        return done if all(number in numbers for part in parts for number in part) else []

    def _measure(self, each: Implementation, unbuilt: Result, parts: Sequence[range]) -> None:
        kind, blank = unbuilt.kind, unbuilt

        def attempt(runner: Runner) -> list[Round]:
            nonlocal blank
            builder, main = runner.builder, main_of(kind)
            sizes = builder.code_size(each) if kind == "size" else {}
            product = builder.archive(each) if sizes else runner.product(each, main)
            origin = provenance.with_product(unbuilt.provenance, product, builder.options, each)
            if builder.options.signs_apart:  # the tables show each row's revision
                origin = replace(origin, revision=f"{origin.revision}, {provenance.SIGNING_APART}")
            blank = replace(unbuilt, provenance=origin)
            if self._finished(blank, parts):
                return []
            if sizes:
                return [Round({f"{section} bytes": size for section, size in sizes.items()})]
            return runner.measure(each, main, parts)

        try:
            runner = self.runner
            rounds = attempt(runner) if kind == "size" else runner.in_place_or_apart(each, attempt)
        except Failure as cause:
            if not processes.cancelled.is_set():  # which is else the cause
                self.keep([_trouble(blank, cause)])
            raise
        if not rounds:
            self.taken += self._finished(blank, parts)
            return
        blanks = [replace(blank, round=n, part_start=part.start) for part in parts for n in part]
        self.keep(results := self.results(each, blanks, rounds))
        self.taken += results
        if kind == "speed":
            if any(x.printed or x.unread for x in rounds):
                self.runner.remarks.say(each, [PRINTING])
            if self.known_spreads is not None:
                remarks = variation.remarks(self.runner, each, rounds, self.known_spreads)
                self.runner.remarks.say(each, remarks)

    def task(self, each: Implementation, blank: Result, parts: Sequence[range]) -> Task:
        note = self.runner.builder.options.limit(each).what_ran
        return Task(each, main_of(blank.kind), partial(self._measure, each, blank, parts), note)

    def blank(self, each: Implementation, kind: str, origin: Provenance) -> Result:
        options, board = self.runner.builder.options, self.runner.board
        clock = "none" if kind == "size" else f"{options.megahertz(kind)} MHz"
        return Result(
            *(kind, each.scheme, each.name, replace(origin, clock=clock), {}),
            primitive=each.primitive,
            seed=board.seed if isinstance(board, VirtualBoard) and kind != "size" else None,
            fast_mhz=options.timed_mhz if options.on_fast_clock and kind in TIMED_KINDS else 0,
        )

    def tasks(
        self, chosen: Sequence[Implementation], kinds: Sequence[str], shard: Shard
    ) -> list[Task]:
        origins = provenance.before_building(self.runner, chosen)
        timed = self.runner.parts(self.runner.builder.options.iterations)
        return [
            self.task(each, self.blank(each, kind, origins[each]), parts)
            for each in chosen
            for kind in kinds
            if (parts := shard.of(timed if kind in TIMED_KINDS else [range(1)]))
        ]
