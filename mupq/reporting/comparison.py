"""Two sets of figures side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mupq.base.errors import UsageError
from mupq.model.figure import Figure, Quantity
from mupq.model.platforms import is_modelled
from mupq.model.results import Setting
from mupq.model.spread import is_noise, is_paired_noise
from mupq.reporting.layout import aligned, by_key
from mupq.reporting.rows import NOT_RUN

ByImplementation = dict[tuple[str, str], list[Figure]]
ENOUGH_PAIRS = 10
MOST_LACKING = 5  # implementations that are named one by one
CLOCKS_APART = "The clocks differ, and cycles are compared only with those of the same clock"


@dataclass(frozen=True)
class Pair:
    before: Figure
    after: Figure | None  # none for an operation that no longer runs
    rounds: Sequence[tuple[int, int]] = ()  # old and new, if they are compared seed by seed

    @cached_property
    def is_noise(self) -> bool:
        before, after = self.before, self.after
        if not (after and after.has_number) or after.value == before.value:
            return False
        if self.rounds:
            return is_paired_noise(self.rounds)
        return is_noise(after.value - before.value, before.spread, after.spread)

    def has_grown(self, percent: float) -> bool:
        if not (self.after and self.after.has_number):
            return True
        return 100 * self.after.value > (100 + percent) * self.before.value

    def is_worse(self, percent: float) -> bool:
        return self.has_grown(percent) and not self.is_noise

    def verdict(self, percent: float) -> str:
        if self.is_worse(percent):
            return "REGRESSION"
        return "noise" if self.is_noise else ""

    def cells(self) -> list[str]:
        before, after, named = self.before, self.after, self.after or self.before
        has_a_model = any(is_modelled(x.setting.platform) for x in (before, named))
        measure = str(named.measure)
        if has_a_model and named.measure.quantity == Quantity.CYCLES:
            measure += " (modelled)"
        figures = ["", "", ""]
        if after is None:
            figures = [f"{before.value:,}", NOT_RUN, ""]
        elif after.has_number:
            ratio = after.value / (before.value or math.nan)
            figures = [f"{before.value:,}", f"{after.value:,}", f"{ratio:.3f}"]
        return [named.scheme, named.label, measure, *figures]


def _paired(before: Figure, after: Figure) -> Pair:
    """On the rounds that both have with the same seed, if those are all of one side or enough."""
    old, new = before.by_draw, after.by_draw
    rounds = [(old[key], new[key]) for key in old.keys() & new.keys()]
    if not rounds or len(rounds) < min(len(old), len(new), ENOUGH_PAIRS):
        return Pair(before, after)
    first, second = (sum(side) // len(rounds) for side in zip(*rounds, strict=True))
    return Pair(replace(before, value=first), replace(after, value=second), rounds)


def _counterpart(figure: Figure, candidates: Sequence[Figure], across_platforms: bool) -> Figure:
    """The old figure of the same setting; else the only one of the same platform, or of any."""
    alike = [x for x in candidates if x.setting == figure.setting]
    alike = alike or [x for x in candidates if x.setting.platform == figure.setting.platform]
    if not alike and not across_platforms:
        platforms = f"{candidates[0].setting.platform} and {figure.setting.platform}"
        raise UsageError(f"the platforms differ, {platforms}; --across-platforms compares anyway")
    alike = alike or list(candidates)
    if len(alike) > 1 and figure.has_number:
        subject = " ".join(map(str, figure.subject))
        raise UsageError(f"OLD has {subject} more than once, and not once in just NEW's setting")
    return alike[0]


def _pairs(old: Sequence[Figure], new: Sequence[Figure], across: bool) -> Iterator[Pair]:
    """Of one implementation."""
    lost: dict[Figure, None] = {}
    for figure in new:
        candidates = [x for x in old if x.measure == figure.measure]
        if not figure.has_number:  # that is news only if it used to run
            ran = [x for x in old if x.has_number]
            is_known = any(x.setting == figure.setting or not ran for x in candidates)
            candidates = [] if is_known else ran
        if not candidates:
            continue
        before = _counterpart(figure, candidates, across)
        yield _paired(before, figure)
        if figure.has_number:  # the other operations of its row must still be there
            here = {x.measure for x in new if x.setting == figure.setting}
            row = (x for x in old if x.setting == before.setting)
            row = (x for x in row if x.measure.unit == figure.measure.unit)
            lost |= dict.fromkeys(x for x in row if x.has_number and x.measure not in here)
    yield from (Pair(before, None) for before in lost)


def _only_in(ours: ByImplementation, theirs: ByImplementation) -> Iterator[str]:
    for names, figures in ours.items():
        others = {figure.measure for figure in theirs.get(names, [])}
        if alone := [x.measure for x in figures if x.has_number and x.measure not in others]:
            which = ", ".join(map(str, dict.fromkeys(alone))) if others else "all figures"
            yield f"{figures[0].scheme} {figures[0].label}: {which}"


def _has_other_clocks(old: Sequence[Figure], new: Sequence[Figure]) -> bool:
    """Whether NEW has cycles at a clock at which OLD, which has some, has none."""
    before, after = (
        {x.measure.fast_mhz for x in side if x.measure.quantity == Quantity.CYCLES}
        for side in (old, new)
    )
    return bool(before and after - before)


def _most_rounds(pair: Pair) -> int:
    return max(len(side.by_draw) for side in (pair.before, pair.after) if side)


def _remark_on_own_flags(pair: Pair) -> str:
    before, after = pair.before, pair.after
    if not (after and after.has_number and before.own_flags != after.own_flags) or Setting() in (
        before.setting,
        after.setting,
    ):
        return ""
    was, now = (x.own_flags or x.setting.flags for x in (before, after))
    return f"The flags of {after.scheme} {after.implementation} differ: {was} against {now}"


class Comparison:
    def __init__(
        self, old: Sequence[Figure], new: Sequence[Figure], percent: float, across_platforms: bool
    ) -> None:
        """Growth of up to `percent` is no regression."""
        before, after = (by_key(side, lambda figure: figure.names) for side in (old, new))
        self.percent = percent
        self.clocks_differ = _has_other_clocks(old, new)
        self.pairs = [
            pair
            for names, figures in after.items()
            for pair in _pairs(before.get(names, []), figures, across_platforms)
        ]
        if not self.pairs:
            cause = "the two have no figure in common, so there is nothing to compare"
            raise UsageError(f"{cause}. {CLOCKS_APART}" if self.clocks_differ else cause)
        self.lacking, self.added = list(_only_in(before, after)), list(_only_in(after, before))

    def regressions(self) -> int:
        return sum(pair.is_worse(self.percent) for pair in self.pairs)

    def table(self) -> str:
        header = ["Scheme", "Implementation", "Measure", "Old", "New", "Ratio", ""]
        body = [[*pair.cells(), pair.verdict(self.percent)] for pair in self.pairs]
        return aligned(header, body, 3)

    def remarks(self, in_full: bool = False) -> Iterator[str]:
        settings = {(x.before.setting, x.after.setting) for x in self.pairs if x.after}
        for first, second in sorted(settings):
            if Setting() in (first, second):
                continue
            for was, now in zip(first, second, strict=True):
                if was != now:
                    yield f"The settings differ: {was} against {now}"
        if any(first != second and Setting() in (first, second) for first, second in settings):
            yield "The settings may differ, since one side does not record its own"
        yield from dict.fromkeys(filter(None, map(_remark_on_own_flags, self.pairs)))
        if self.clocks_differ:
            yield CLOCKS_APART
        if any(x.rounds and len(x.rounds) < _most_rounds(x) for x in self.pairs):
            yield "Means are of the rounds that both sides have with the same seed"
        if unsure := sum(x.is_noise and x.has_grown(self.percent) for x in self.pairs):
            yield f"{unsure} of the figures grew by what may be noise; more rounds (-i) would tell"
        for side, lines, is_wanted in ("NEW", self.lacking, in_full), ("OLD", self.added, False):
            shown = lines if is_wanted or len(lines) <= MOST_LACKING else lines[:1]
            yield from (f"{side} lacks {line}" for line in shown)
            if len(shown) < len(lines):
                yield f"{side} lacks figures of {len(lines) - 1:,} more implementations"

    def extent(self) -> str:
        """Of the figures that both sides have."""
        pairs = [(x.before, x.after) for x in self.pairs if x.after and x.after.has_number]
        changes = [new.value / old.value - 1 for old, new in pairs if old.value] or [0]
        worst = max(map(abs, changes))
        if 100 * worst <= self.percent:
            return f"All {len(pairs):,} figures agree, to within {100 * worst:.1f} %"
        return f"The figures changed by {100 * min(changes):+.1f} % to {100 * max(changes):+.1f} %"
