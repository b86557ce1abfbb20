"""Finished figures, from a tree of results or from a CSV table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.installation import ROOT
from mupq.model.figure import FAILED, SKIPPED, Figure
from mupq.model.results import Result, at_clock
from mupq.model.spread import Spread
from mupq.reporting import result_files
from mupq.reporting.rows import Row, rows_of, setting_of
from mupq.reporting.table_reader import figures_in_table


def _values(row: Row) -> dict[str, int]:
    labels = row.primitive.labels
    match row.kind:
        case "speed":
            speeds = zip(labels, row.speeds(), strict=True)
            return {at_clock(f"{x} cycles", row.fast_mhz): y[0] for x, y in speeds if y[0]}
        case "stack":
            return {f"{x} stack": y for x, y in zip(labels, row.maxima(), strict=True) if y}
        case "host":
            return {label: value for label, value in row.latest.items() if "median" in label}
        case "size":
            return {"size": row.maxima()[-1]}
        case "skipped":
            return {SKIPPED: 0}
        case "failed":
            return {f"{at_clock(row.measurement, row.fast_mhz)} {FAILED}": 0}
    return {}


def _with_rounds(figure: Figure, row: Row) -> Figure:
    label = figure.measure.partition(" at ")[0]
    seeded = {(x.seed, x.round): x.figures[label] for x in row.results if x.seed is not None}
    return replace(figure, spread=Spread.of(row.values(label)), by_seed=seeded)


def _figures_of(results: Sequence[Result]) -> Iterator[Figure]:
    for row in rows_of(results, {}):
        for measure, value in _values(row).items():
            figure = Figure(setting_of(row), row.scheme, row.implementation, measure, value)
            yield _with_rounds(figure, row) if row.kind == "speed" else figure


def read_figures(path: Path, must_be_whole: bool = False) -> list[Figure]:
    """A damaged file in a tree is named and left out, unless the tree `must_be_whole`."""
    if (path / "benchmarks").is_dir():
        path /= "benchmarks"
    if path.is_dir():
        figures = list(_figures_of(result_files.load_and_complain(path, must_be_whole)))
    else:
        try:
            figures = list(figures_in_table(path))
        except ValueError as cause:
            raise UsageError(f"{path}: {cause}") from None
    if not figures:
        raise UsageError(f"{path} holds no figures")
    return figures


@cache
def _shipped() -> list[Figure]:
    return read_figures(ROOT / "benchmarks.csv")


def shipped_spreads() -> dict[tuple[str, str, str], Spread]:
    return {x.subject: x.spread for x in _shipped() if x.spread}


@cache
def shipped_cycles() -> dict[tuple[str, str], int]:
    """Of a whole round at the benchmark clock, for each implementation in the project's table."""
    cycles = Counter[tuple[str, str]]()
    for figure in _shipped():
        if figure.measure.endswith(" cycles"):
            cycles[figure.scheme, figure.implementation] += figure.value
    return dict(cycles)
