"""Which figures of a table go into a chart."""

from collections import defaultdict
from collections.abc import Sequence

from mupq.base.errors import UsageError
from mupq.model.figure import Figure, Measure, Quantity
from mupq.reporting import peers


def by_scratch(figures: Sequence[Figure], schemes: Sequence[str]) -> dict[str, dict[int, int]]:
    series: dict[str, dict[int, int]] = defaultdict(dict)
    for figure in figures:
        if figure.scheme in schemes and figure.measure == Measure(Quantity.CYCLES, "sign"):
            series[f"{figure.scheme} {figure.implementation}"][figure.setting.scratch] = (
                figure.value
            )
    if not (curves := {name: points for name, points in series.items() if len(points) > 1}):
        raise UsageError(
            "no implementation was measured with two amounts of --scratch at the benchmark clock"
        )
    return curves


def by_stack(figures: Sequence[Figure], schemes: Sequence[str], platform: str) -> list[peers.Point]:
    plain = [figure for figure in figures if figure.has_number and not figure.setting.scratch]
    if len({figure.subject for figure in plain}) < len(plain):
        raise UsageError("the results have several settings for one implementation")
    points = peers.points(plain, platform)
    if missing := set(schemes) - {point.scheme for point in points if not point.is_peer}:
        raise UsageError(f"{min(missing)} needs both cycles at the benchmark clock and stack")
    return points
