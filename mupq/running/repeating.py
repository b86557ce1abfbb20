"""Takes stored results again, and says of each figure whether it is the same."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mupq.base.errors import Failure
from mupq.model.implementation import Implementation
from mupq.model.results import UNRECORDED, Provenance, Result
from mupq.running import provenance
from mupq.running.batch import Task
from mupq.running.measurements import Measurements
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

SAME = "same"
CAUSES = {
    "source": "the sources",
    "compiler": "the compiler",
    "flags": "the flags",
    "board_model": "the board's model",
}


def _causes(stored: Provenance, now: Provenance) -> Iterator[str]:
    changed = [name for name in CAUSES if getattr(stored, name) != getattr(now, name)]
    for name in changed:
        is_known = getattr(stored, name) not in ("", UNRECORDED)
        yield CAUSES[name] if is_known else f"perhaps {CAUSES[name]} (not recorded)"
    if stored.code not in (now.code, UNRECORDED) and set(changed) <= {"board_model"}:
        yield "the sources or libraries round the scheme"


def _parts_by_seed(results: Sequence[Result]) -> dict[int, list[range]]:
    stops = defaultdict[int, dict[int, int]](dict)
    for x in sorted(results, key=lambda x: x.round):
        stops[x.seed or 0][x.part_start] = x.round + 1
    return {seed: [range(*ends) for ends in parts.items()] for seed, parts in stops.items()}


@dataclass
class Repetition:
    """Of the results of one row."""

    stored: Sequence[Result]
    obstacle: str = ""  # why there are no new ones
    pairs: list[tuple[Result, Result]] = field(default_factory=list)  # stored and new

    def verdict(self, label: str) -> str:
        if not self.pairs:
            return f"not repeated: {self.obstacle}"
        others = [(x, y) for x, y in self.pairs if x.figures.get(label) != y.figures.get(label)]
        if not others:
            return SAME
        causes = {x: True for old, new in others for x in _causes(old.provenance, new.provenance)}
        if not causes:
            return "differs, though the sources, the compiler and the board's model are the same"
        return f"differs, with {' and '.join(causes)}"

    def _measure(
        self, each: Implementation, runner: Runner, keep: Callable[[Sequence[Result]], None]
    ) -> None:
        assert isinstance(runner.board, VirtualBoard)
        origin, taken = provenance.before_building(runner, [each])[each], list[Result]()
        try:
            for seed, parts in _parts_by_seed(self.stored).items():
                seeded = replace(runner, board=replace(runner.board, seed=seed))
                again = Measurements(seeded, keep, taken=taken)
                again.task(each, again.blank(each, self.stored[0].kind, origin), parts).work()
        except Failure as cause:
            self.obstacle = "it no longer runs"
            raise Failure(cause) from None  # which is no skip
        by_draw = {x.draw: x for x in taken}
        self.pairs = [(x, by_draw[x.draw]) for x in self.stored]
        if other := [x for x in self.stored[0].figures if self.verdict(x) != SAME]:
            raise Failure(f"these are not the same: {', '.join(other)}")

    def task(
        self, each: Implementation, runner: Runner, keep: Callable[[Sequence[Result]], None]
    ) -> Task:
        return Task(each, self.stored[0].kind, lambda: self._measure(each, runner, keep))
