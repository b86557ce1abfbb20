"""Figures, from a tree of results or from a CSV table that a user brings."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.installation import ROOT
from mupq.model.figure import Figure, Measure, Quantity
from mupq.model.results import STATISTICS
from mupq.model.spread import Spread
from mupq.reporting import result_files
from mupq.reporting.rows import Row, left_out, rows_of
from mupq.reporting.table_reader import figures_in_table


def _values(row: Row) -> dict[str, int]:
    """By what each is of. An operation that was not run has none."""
    operations = row.primitive.labels
    match row.kind:
        case "speed" | "stack":
            return {x: y for x, y in zip(operations, row.numbers(), strict=True) if y}
        case "host":
            return {x: row.figures[f"{x} {STATISTICS[0]}"] for x in operations}
        case "size":
            return {"": row.numbers()[-1]}
        case "skipped":
            return {"": 0}
        case "failed":
            return {row.measurement: 0}
    return {}


def _with_rounds(figure: Figure, row: Row) -> Figure:
    label = f"{figure.measure.of} cycles"
    seeded = {x.draw: x.figures[label] for x in row.results if x.draw}
    return replace(figure, spread=Spread.of(row.values(label)), by_draw=seeded)


def _figures_in_tree(path: Path, must_be_whole: bool) -> Iterator[Figure]:
    results = result_files.load(path, must_be_whole)
    rows = rows_of(results, {})
    for line in left_out(results, rows):
        print(f"{path}: {line}", file=sys.stderr)
    for row in rows:
        scheme, name, setting = row.whose
        for of, value in _values(row).items():
            measure = Measure(Quantity(row.kind), of, row.fast_mhz)
            figure = Figure(setting, scheme, name, measure, value, own_flags=row.own_flags)
            yield _with_rounds(figure, row) if row.kind == "speed" else figure


def read_figures(path: Path, must_be_whole: bool = False) -> list[Figure]:
    """A damaged file in a tree is named and left out, unless the tree `must_be_whole`."""
    if (path / "benchmarks").is_dir():
        path /= "benchmarks"
    if path.is_dir():
        figures = list(_figures_in_tree(path, must_be_whole))
    else:
        try:
            figures = figures_in_table(path)
        except ValueError as cause:
            raise UsageError(f"{path}: {cause}") from None
    if not figures:
        raise UsageError(f"{path} holds no figures")
    return figures


@cache
def _shipped() -> list[Figure]:
    """The cycles at the benchmark clock in the project's table, without prepared keys."""
    figures = (x for x in read_figures(ROOT / "benchmarks.csv") if not x.setting.is_prepared)
    return [figure for figure in figures if figure.measure.unit == (Quantity.CYCLES, 0)]


def shipped_spreads() -> dict[tuple[str, str, str], Spread]:
    return {(x.scheme, x.implementation, x.measure.of): x.spread for x in _shipped() if x.spread}


@cache
def shipped_cycles() -> dict[tuple[str, str], int]:
    """Of a whole round, for each implementation."""
    cycles = Counter[tuple[str, str]]()
    for figure in _shipped():
        cycles[figure.scheme, figure.implementation] += figure.value
    return dict(cycles)
