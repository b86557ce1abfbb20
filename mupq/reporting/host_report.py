"""The host's tables: times with their spread, and avx2 against ref by set and by kernel."""

from collections.abc import Iterator, Mapping

from mupq.model.primitives import Primitive
from mupq.model.results import KERNEL_UNIT, STATISTICS
from mupq.reporting.layout import Table

Figures = Mapping[str, int]
Runs = Mapping[tuple[str, str], Figures]  # by scheme and implementation


def _pairs(runs: Runs) -> Iterator[tuple[str, Figures, Figures]]:
    for scheme, name in runs:
        if name == "avx2" and (scheme, "ref") in runs:
            yield scheme, runs[scheme, "ref"], runs[scheme, "avx2"]


def unpaired(runs: Runs) -> list[tuple[str, str]]:
    paired = {(scheme, name) for scheme, *_ in _pairs(runs) for name in ("ref", "avx2")}
    return [key for key in runs if key not in paired]


def _comparison(label: str, ref: Figures, avx2: Figures) -> list[str]:
    """In a unit that is a thousand of the figures' own."""
    slow, fast = ref[label], avx2[label]
    return [f"{slow / 1000:,.1f}", f"{fast / 1000:,.1f}", f"{slow / max(fast, 1):.2f}x"]


def _median_and_spread(figures: Figures, operation: str) -> list[str]:
    middle, low, high = (figures[f"{operation} {statistic}"] for statistic in STATISTICS)
    return [f"{middle:,}", f"{(high - low) / max(middle, 1):.1%}"]


def times(runs: Runs, primitive: Primitive) -> Iterator[Table]:
    header = [heading for title in primitive.headings for heading in (f"{title} [ns]", "Spread")]
    body = [
        [
            *key,
            str(x["rounds"]),
            *(cell for name in primitive.labels for cell in _median_and_spread(x, name)),
        ]
        for key, x in runs.items()
    ]
    title = "Median Times, and the Spread from the First Decile to the Ninth"
    yield Table(title, ["Scheme", "Implementation", "Rounds", *header], body)
    body = [
        [scheme, title, *_comparison(f"{name} {STATISTICS[0]}", *pair)]
        for scheme, *pair in _pairs(runs)
        for name, title in zip(primitive.labels, primitive.headings, strict=True)
    ]
    yield Table("Each Set", ["Scheme", "Operation", "ref [us]", "avx2 [us]", "Speed-up"], body)


def kernels(runs: Runs, _: Primitive) -> Iterator[Table]:
    body = [
        [scheme, label.removesuffix(KERNEL_UNIT), *_comparison(label, ref, avx2)]
        for scheme, ref, avx2 in _pairs(runs)
        for label in ref
        if label in avx2
    ]
    yield Table("Each Kernel", ["Scheme", "Kernel", "ref [ns]", "avx2 [ns]", "Speed-up"], body)
