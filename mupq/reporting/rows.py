"""Which results belong in one row of a table, and the figures of that row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import truediv
from statistics import fmean

from mupq.model.implementation import Implementation
from mupq.model.platforms import is_modelled
from mupq.model.primitives import Primitive
from mupq.model.results import (
    HOST_PREFIX,
    UNRECORDED,
    Provenance,
    Result,
    at_clock,
    labels_of,
    milliseconds,
)

NOT_RUN = "n/a"  # for the figure 0
KEY = ["Scheme", "Implementation"]
STALE = "older than its source"

# Of today's sources, by scheme, by implementation, and by whether they are the host's.
Digests = Mapping[tuple[str, str, bool], str]
Table = tuple[list[str], list[list[str]]]


@dataclass(frozen=True)
class Row:
    """Results that agree in every part of their provenance, and so may be averaged."""

    kind: str
    scheme: str
    implementation: str
    provenance: Provenance
    results: Sequence[Result]
    stale: bool

    @property
    def label(self) -> str:
        return self.implementation + (f" ({STALE})" if self.stale else "")

    @property
    def clocked_label(self) -> str:
        return at_clock(self.implementation, self.fast_mhz) + f" ({STALE})" * self.stale

    @property
    def fast_mhz(self) -> int:
        return self.results[0].fast_mhz

    @property
    def time(self) -> str:
        return max(result.time for result in self.results)

    @property
    def latest(self) -> Mapping[str, int]:
        """For the host's medians, which do not average."""
        return max(self.results, key=lambda result: result.time).figures

    @property
    def primitive(self) -> Primitive:
        return self.results[0].primitive

    @property
    def measurement(self) -> str:
        return self.results[0].measurement

    def values(self, label: str) -> list[int]:
        return [result.figures[label] for result in self.results]

    def speeds(self) -> list[tuple[int, int, int]]:
        columns = map(self.values, labels_of("speed", self.primitive))
        return [(sum(cycles) // len(cycles), min(cycles), max(cycles)) for cycles in columns]

    def shares(self, unit: str = "") -> list[str]:
        def share(name: str) -> str:
            hashing, whole = self.values(f"{name} hash cycles"), self.values(f"{name} cycles")
            return (
                f"{100 * fmean(map(truediv, hashing, whole)):.1f}{unit}" if all(whole) else NOT_RUN
            )

        return list(map(share, self.primitive.labels))

    def cells(self, values: Iterable[int], grouping: str = "") -> list[str]:
        return [f"{x:{grouping}}" if x or self.kind == "size" else NOT_RUN for x in values]

    def milliseconds(self, grouping: str = "") -> list[str]:
        """The means, at the fast clock."""
        means = (mean for mean, _, _ in self.speeds())
        return [milliseconds(x, self.fast_mhz, grouping) if x else NOT_RUN for x in means]

    def maxima(self) -> list[int]:
        return [max(self.values(label)) for label in labels_of(self.kind, self.primitive)]


def grouped(items: Iterable[Row], key: Callable[[Row], tuple[str, ...]]) -> list[list[Row]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return [groups[name] for name in sorted(groups)]


def setting_of(row: Row) -> tuple[str, ...]:
    where = row.provenance
    return where.platform, where.placement, where.compiler, where.flags


def _key(result: Result) -> tuple[str, str, bool]:
    return result.scheme, result.implementation, result.provenance.platform.startswith(HOST_PREFIX)


def _distinct(results: Sequence[Result]) -> Sequence[Result]:
    """The virtual board repeats itself, so each round of a seed counts once. Where the seed was not
    recorded, the figures tell."""
    if not is_modelled(results[0].provenance.platform):
        return results
    latest = {
        (x.round, tuple(x.figures.values()) if x.seed is None else x.seed): x
        for x in sorted(results, key=lambda result: result.time)
    }
    return list(latest.values())


def _is_overtaken(row: Row, others: Sequence[Row]) -> bool:
    """For a skip or a failure, by what else its implementation has in that setting."""
    if row.kind not in ("skipped", "failed"):
        return False
    again = [x for x in others if (x.kind, x.fast_mhz) == (row.measurement, row.fast_mhz)]
    has_worked_since = any(x.time > row.time for x in again)
    return has_worked_since or (row.stale and not all(other.stale for other in others))


def rows_of(results: Iterable[Result], digests: Digests) -> list[Row]:
    """Where one setting has several revisions of an implementation, today's or else the latest."""
    alike = defaultdict(list)
    for x in results:
        alike[x.kind, x.measurement, x.primitive.folder, _key(x), x.provenance].append(x)
    rows = []
    for (kind, *_, provenance), members in alike.items():
        key = _key(members[0])
        stale = provenance.source not in (digests.get(key, provenance.source), UNRECORDED)
        rows.append(Row(kind, *key[:2], provenance, _distinct(members), stale))
    kept = []
    for group in grouped(rows, lambda row: (row.scheme, row.implementation, *setting_of(row))):
        rivals = grouped(group, lambda row: (row.kind, row.measurement, row.provenance.clock))
        shown = [max(same, key=lambda row: (not row.stale, row.time)) for same in rivals]
        kept += [row for row in shown if not _is_overtaken(row, shown)]
    return kept


def rows_today(results: Sequence[Result], catalog: Iterable[Implementation]) -> list[Row]:
    """With those marked whose sources in the catalog have changed since."""
    measured = set(map(_key, results))
    digests = {
        key: each.source_digest(on_the_host)
        for each in catalog
        for on_the_host in (False, True)
        if (key := (each.scheme, each.name, on_the_host)) in measured
    }
    return rows_of(results, digests)
