"""Which results belong in one row of a table, and the figures of that row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import truediv
from statistics import fmean

from mupq.model.implementation import Implementation
from mupq.model.platforms import is_modelled
from mupq.model.results import (
    TROUBLE_KINDS,
    UNRECORDED,
    Result,
    at_clock,
    labels_of,
    milliseconds,
)
from mupq.reporting.layout import by_key, grouped

NOT_RUN = "n/a"  # for the figure 0
KEY = ["Scheme", "Implementation"]
STALE = "older than its source"
POOLED_KINDS = {"stack", "speed", "hashing"}  # medians do not average, and a size does not vary

# Of today's sources, by scheme, by implementation, and by whether they are the host's.
Digests = Mapping[tuple[str, str, bool], str]


@dataclass(frozen=True)
class Row(Result):
    """The latest result of one implementation in one setting, with its whole population."""

    results: Sequence[Result] = ()
    stale: bool = False
    baseline: "Row | None" = None  # that its cycles are set against

    def _marked(self, name: str) -> str:
        return f"{name} ({STALE})" if self.stale else name

    @property
    def label(self) -> str:
        return self._marked(self.implementation)

    @property
    def clocked_label(self) -> str:
        return self._marked(at_clock(self.implementation, self.fast_mhz))

    @property
    def clocked_kind(self) -> str:
        return at_clock(self.kind, self.fast_mhz)

    @property
    def own_flags(self) -> str:
        origin = self.provenance
        return origin.flags if origin.usual_flags and self.kind not in TROUBLE_KINDS else ""

    def values(self, label: str) -> list[int]:
        return [result.figures[label] for result in self.results]

    def numbers(self) -> list[int]:
        """Under each label of its kind: the mean of cycles, and the largest of anything else."""
        columns = map(self.values, labels_of(self.kind, self.primitive))
        return [sum(x) // len(x) if self.kind == "speed" else max(x) for x in columns]

    def speeds(self) -> list[tuple[int, int, int]]:
        columns = map(self.values, labels_of("speed", self.primitive))
        return [(sum(cycles) // len(cycles), min(cycles), max(cycles)) for cycles in columns]

    def _share(self, name: str, unit: str) -> str:
        hashing, whole = self.values(f"{name} hash cycles"), self.values(f"{name} cycles")
        return f"{100 * fmean(map(truediv, hashing, whole)):.1f}{unit}" if all(whole) else NOT_RUN

    def cells(self, grouping: str = "", percent_sign: str = "") -> list[str]:
        """One for each operation, or for each section of a size."""
        if self.kind == "hashing":
            return [self._share(name, percent_sign) for name in self.primitive.labels]
        return [f"{x:{grouping}}" if x or self.kind == "size" else NOT_RUN for x in self.numbers()]

    def milliseconds(self, grouping: str = "") -> list[str]:
        """The means, at the fast clock."""
        return [milliseconds(x, self.fast_mhz, grouping) if x else NOT_RUN for x in self.numbers()]


def blocks(rows: Iterable[Row]) -> list[list[Row]]:
    """Each setting has tables of its own."""
    return grouped(rows, lambda row: row.setting)


def _source_key(result: Result) -> tuple[str, str, bool]:
    return result.scheme, result.implementation, result.setting.is_host


def _counted(latest: Result, population: Sequence[Result]) -> Sequence[Result]:
    """The virtual board repeats itself, so each round of a seed counts once. Where the seed was not
    recorded, the figures tell."""
    if latest.kind not in POOLED_KINDS:
        return [latest]
    if not is_modelled(latest.provenance.platform):
        return population
    distinct = {
        x.draw or (x.round, tuple(x.figures.values())): x
        for x in sorted(population, key=lambda x: (x.whose == latest.whose, x.recency))
    }
    return list(distinct.values())


def _best(rivals: Iterable[Row]) -> Row:
    return max(rivals, key=lambda row: (not row.stale, row.recency))


def _is_overtaken(row: Row, others: Sequence[Row]) -> bool:
    """For a skip or a failure, by what else its implementation has in that setting."""
    again = [x for x in others if (x.kind, x.fast_mhz) == (row.measurement, row.fast_mhz)]
    has_worked_since = any(x.recency > row.recency for x in again)
    return has_worked_since or (row.stale and not all(other.stale for other in others))


def _shown(rows: Sequence[Row]) -> list[Row]:
    """Of one implementation in one setting. One skip stands for those of all its measurements."""
    rivals = grouped(rows, lambda x: (x.kind, x.measurement, x.provenance.clock))
    best = list(map(_best, rivals))
    standing = [x for x in best if not (x.kind in TROUBLE_KINDS and _is_overtaken(x, best))]
    skips = [row for row in standing if row.kind == "skipped"]
    return [row for row in standing if row.kind != "skipped" or row is _best(skips)]


def rows_of(results: Sequence[Result], digests: Digests) -> list[Row]:
    """Of an implementation's populations, that of today's source, or else the latest."""
    populations = by_key(results, lambda result: result.population)
    rows = []
    for own in by_key(results, lambda result: (result.whose, result.population)).values():
        latest = max(own, key=lambda result: result.recency)
        today = digests.get(_source_key(latest))
        stale = bool(today) and all(x.provenance.source not in (today, UNRECORDED) for x in own)
        counted = _counted(latest, populations[latest.population])
        rows.append(Row(**vars(latest), results=counted, stale=stale))
    return [row for same in grouped(rows, lambda row: row.whose) for row in _shown(same)]


def rows_today(results: Sequence[Result], catalog: Iterable[Implementation]) -> list[Row]:
    """With those marked whose sources in the catalog have changed since."""
    measured = set(map(_source_key, results))
    digests = {
        key: each.source_digest(on_the_host)
        for each in catalog
        for on_the_host in (False, True)
        if (key := (each.scheme, each.name, on_the_host)) in measured
    }
    return rows_of(results, digests)


def left_out(results: Iterable[Result], rows: Sequence[Row]) -> Iterator[str]:
    """A line for each implementation and cause, which together cover all that the rows lack."""
    counted = {id(x) for row in rows for x in row.results if x.whose == row.whose}
    shown = {(row.whose, row.population) for row in rows}
    lost: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for x in (result for result in results if id(result) not in counted):
        if x.kind in TROUBLE_KINDS:
            cause = "which later results have overtaken"
        elif (x.whose, x.population) in shown:
            cause = "which a later run has repeated"
        elif x.provenance.code == UNRECORDED:
            cause = "whose machine code is not known to be that shown"
        else:
            cause = "which are of other machine code than that shown"
        lost[f"{x.scheme} - {x.implementation}", cause][at_clock(x.kind, x.fast_mhz)] += 1
    for (name, cause), kinds in sorted(lost.items()):
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        yield f"{name}: results are left out ({counts}), {cause}"
