"""Each implementation's cycles against those of a baseline."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from mupq.base.errors import UsageError
from mupq.model.spread import CONFIDENCE, Spread
from mupq.reporting.layout import Table
from mupq.reporting.rows import KEY, NOT_RUN, Row

HEADER = [*KEY, "Operation", "Speed-up", f"{CONFIDENCE:.0%} from", "to"]


def _baseline_of(row: Row, candidates: Sequence[Row]) -> Row | None:
    """That of its own setting, or else the only one of its platform."""

    def where(x: Row) -> object:
        return x.scheme, x.fast_mhz, x.setting.platform, x.setting.is_prepared

    alike = [x for x in candidates if where(x) == where(row)]
    alike = [x for x in alike if x.setting == row.setting] or alike
    if len(alike) > 1:
        raise UsageError(
            f"--baseline: {row.scheme} {alike[0].implementation} has results in several settings, "
            f"and none in that of {row.implementation}"
        )
    return alike[0] if alike else None


def with_baselines(rows: Sequence[Row], name: str) -> list[Row]:
    candidates = [x for x in rows if (x.kind, x.implementation) == ("speed", name)]
    found = [
        replace(x, baseline=_baseline_of(x, candidates))
        if x.kind == "speed" and x.implementation != name
        else x
        for x in rows
    ]
    if not any(row.baseline for row in found):
        raise UsageError(f"--baseline: no scheme has cycles both of {name!r} and of another")
    return found


def without_baseline(rows: Sequence[Row], name: str) -> Iterator[str]:
    for row in rows:
        if row.kind == "speed" and row.implementation != name and not row.baseline:
            yield f"{row.scheme} - {row.clocked_label} has no cycles of {name} to be set against"


def _share(values: Sequence[float], of: float) -> float | None:
    margin = spread.margin if (spread := Spread.of(values)) else None
    return None if margin is None else margin / of


def _speed_up(row: Row, baseline: Row, label: str) -> tuple[float, float | None]:
    """And its margin, as a share of it. Rounds that had the same random bytes are paired, and the
    ratio is then uncertain only by as much as they stray from it."""
    ours, theirs = (
        {x.draw: x.figures[label] for x in side.results if x.draw} for side in (row, baseline)
    )
    new, old = row.values(label), baseline.values(label)
    ratio = fmean(old) / fmean(new)
    if ours.keys() == theirs.keys() and len(ours) == len(new) == len(old):
        return ratio, _share([theirs[x] - ratio * ours[x] for x in ours], fmean(old))
    first, second = _share(new, fmean(new)), _share(old, fmean(old))
    return ratio, None if first is None or second is None else math.hypot(first, second)


def _lines(row: Row, baseline: Row) -> Iterator[list[str]]:
    for operation in row.primitive.operations:
        label = f"{operation.label} cycles"
        if any(row.values(label)) and any(baseline.values(label)):
            ratio, share = _speed_up(row, baseline, label)
            ends = [
                NOT_RUN if share is None else f"{ratio * (1 + share) ** x:.3f}" for x in (-1, 1)
            ]
            yield [row.scheme, row.clocked_label, operation.heading, f"{ratio:.3f}", *ends]


def table(block: Sequence[Row]) -> Table:
    pairs = [(row, row.baseline) for row in block if row.baseline]
    names = " and ".join(sorted({baseline.label for _, baseline in pairs}))
    return Table(f"Speed-up over {names}", HEADER, [x for pair in pairs for x in _lines(*pair)])
