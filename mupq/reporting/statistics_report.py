"""Tables of how the cycles vary, and of the figures that firmware prints under its own labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median, quantiles

from mupq.model.spread import CONFIDENCE, Spread
from mupq.reporting.layout import Table, grouped
from mupq.reporting.rows import KEY, NOT_RUN, Row

PERCENTILES = 5, 95, 99
KINDS_THAT_PRINT = ["speed", "hashing", "stack", "host"]


def _statistics(values: Sequence[int], grouping: str) -> list[str]:
    spread = Spread.of(values)
    cuts = quantiles(values, n=100, method="inclusive") if spread else None
    figures = [len(values), sum(values) // len(values), spread and spread.margin, median(values)]
    figures += [spread and spread.deviation, *(cuts[x - 1] if cuts else None for x in PERCENTILES)]
    return [NOT_RUN if x is None else f"{x:{grouping}.0f}" for x in figures]


def statistics(block: Sequence[Row], grouping: str) -> Table:
    header = [*KEY, "Operation", "Rounds", "Mean", f"{CONFIDENCE:.0%} margin", "Median"]
    header += ["Std. dev.", *(f"P{x}" for x in PERCENTILES)]
    body = [
        [row.scheme, row.clocked_label, operation.heading, *_statistics(values, grouping)]
        for row in block
        if row.kind == "speed"
        for operation in row.primitive.operations
        if any(values := row.values(f"{operation.label} cycles"))
    ]
    return Table("Statistics of the cycles", header, body)


def _visible(label: str) -> str:
    """A terminal would obey a control character, and a page would hide it."""
    return "".join(x if x.isprintable() else ascii(x)[1:-1] for x in label)


def _printed(rows: Sequence[Row], grouping: str) -> Iterator[list[str]]:
    """Of one implementation. Every firmware runs the code that prints, so one of them is enough."""
    shown = set()
    for row in (row for kind in KINDS_THAT_PRINT for row in rows if row.kind == kind):
        by_label = defaultdict(list)
        for label, value in (pair for result in row.results for pair in result.printed):
            by_label[label].append(value)
        for label, values in by_label.items():
            if (label, row.fast_mhz) not in shown:
                shown.add((label, row.fast_mhz))
                figures = len(values), sum(values) // len(values), min(values), max(values)
                names = row.scheme, row.label, row.clocked_kind, _visible(label)
                yield [*names, *(f"{x:{grouping}}" for x in figures)]


def own_labels(block: Sequence[Row], grouping: str) -> Table:
    groups = grouped(block, lambda row: (row.scheme, row.label))
    header = [*KEY, "Firmware", "Label", "Values", "Mean", "Least", "Most"]
    body = [line for rows in groups for line in _printed(rows, grouping)]
    return Table("Figures that the code prints", header, body)
