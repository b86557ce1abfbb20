"""pqm4's four tables, once for each setting that results were taken in.

What was timed at the fast clock follows them, under other titles and with the clock in each row.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from mupq.model.platforms import is_modelled, platforms
from mupq.model.primitives import PRIMITIVES, Primitive
from mupq.model.results import TROUBLE_KINDS, UNRECORDED, VERIFIER, at_clock
from mupq.reporting import host_report, speed_ups, statistics_report
from mupq.reporting.layout import Table, aligned, as_csv, grouped
from mupq.reporting.rows import KEY, NOT_RUN, Row, blocks

CSV_FIELDS = 11
FORMULA = re.compile(r"[=+@]|-(?![0-9]+$)")  # to a spreadsheet, unless a space comes first
FACTS = ["Platform", "Memory", "Compiler", "Flags"]
SIZE_COLUMNS = [".text", ".data", ".bss", "Total"]
OWN_FLAGS_COLUMNS = ["Firmware", "Flags"]
SECTIONS = {
    "speed": "Speed Evaluation",
    "stack": "Memory Evaluation",
    "hashing": "Hashing Evaluation",
    "size": "Size Evaluation",
}
UNITS = {"stack": "[bytes]", "hashing": "[%]", "size": "[bytes]"}
# An operation's columns of speed. A line of CSV has no more fields, so at the fast clock the
# milliseconds take the place of the least cycles.
MARKDOWN_SPEED, MARKDOWN_FAST_SPEED = ["[cycles]"], ["[cycles]", "[ms] (mean)"]
CSV_SPEED = ["[cycles] (mean)", "[cycles] (min)", "[cycles] (max)"]
CSV_FAST_SPEED = ["[cycles] (mean)", "[ms] (mean)", "[cycles] (max)"]


def facts(rows: Sequence[Row]) -> list[list[str]]:
    platform, placement, compiler, flags = rows[0].setting
    if is_modelled(platform):
        platform += (
            f" {platforms()[platform].chip}: all figures are modelled, not measured on hardware"
        )
    return [list(fact) for fact in zip(FACTS, (platform, placement, compiler, flags), strict=True)]


def _by_kind(rows: Sequence[Row], fact: Callable[[Row], str], kind: Callable[[Row], str]) -> str:
    """As in "24 MHz (hashing, speed); 168 MHz (stack)"."""
    return "; ".join(f"{fact(x[0])} ({', '.join(map(kind, x))})" for x in grouped(rows, fact))


def _sources(rows: Sequence[Row]) -> Table:
    def key(row: Row) -> tuple[str, ...]:
        revisions = "; ".join(sorted({result.provenance.revision for result in row.results}))
        return row.scheme, row.label, revisions, row.provenance.source

    header, body = [*KEY, "Revision", "Source digest", "Clock"], []
    has_codes = any(row.provenance.code != UNRECORDED for row in rows)
    for group in grouped(rows, key):
        measured = [row for row in group if row.kind not in TROUBLE_KINDS]
        ran = [row for row in measured if row.kind != "size"]
        line = [
            *key(group[0]),
            _by_kind(ran, lambda x: x.provenance.clock, lambda x: x.kind),
        ]
        codes = _by_kind(measured, lambda x: x.provenance.code, lambda x: x.clocked_kind)
        body.append([*line, codes] if has_codes else line)
    return Table("Sources", [*header, "Machine code"] if has_codes else header, body)


def own_flags(rows: Sequence[Row]) -> Table:
    groups = grouped((x for x in rows if x.own_flags), lambda x: (x.scheme, x.label, x.own_flags))
    body = [
        [x[0].scheme, x[0].label, ", ".join(row.clocked_kind for row in x), x[0].own_flags]
        for x in groups
    ]
    return Table("Own Flags", [*KEY, *OWN_FLAGS_COLUMNS], body)


def _of(block: Sequence[Row], kind: str, primitive: Primitive, fast_mhz: int = 0) -> list[Row]:
    return [x for x in block if (x.kind, x.primitive, x.fast_mhz) == (kind, primitive, fast_mhz)]


def _at_fast_clocks(block: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    """The title and the rows of each table."""
    for fast_mhz in sorted({row.fast_mhz for row in block} - {0}):
        for kind, primitive in product(("speed", "hashing"), PRIMITIVES.values()):
            if rows := _of(block, kind, primitive, fast_mhz):
                yield at_clock(kind.capitalize(), fast_mhz), rows


def _sections(block: Sequence[Row]) -> Iterable[tuple[str, str]]:
    return [] if block[0].setting.is_host else SECTIONS.items()


def host_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for kind, tables in ("host", host_report.times), ("kernels", host_report.kernels):
        for primitive in PRIMITIVES.values():
            latest = {(x.scheme, x.label): x.figures for x in _of(rows, kind, primitive)}
            yield from tables(latest, primitive)


def _absentees(rows: Sequence[Row]) -> Iterator[Table]:
    skips = [[x.scheme, x.label, x.reason] for x in rows if x.kind == "skipped"]
    yield Table("Skipped", [*KEY, "Reason"], skips)
    failures = [row for row in rows if row.kind == "failed"]
    body = [[x.scheme, x.clocked_label, x.measurement, x.reason] for x in failures]
    yield Table("Failed", [*KEY, "Measurement", "Reason"], body)


def details(rows: Sequence[Row], with_statistics: bool, grouping: str = ",") -> Iterator[Table]:
    yield speed_ups.table(rows)
    if with_statistics:
        yield statistics_report.statistics(rows, grouping)
    yield statistics_report.own_labels(rows, grouping)


def verifiers(rows: Sequence[Row], grouping: str = ",") -> Table:
    sizes = ((x, x.figures.get(f"{VERIFIER} bytes")) for x in rows if x.kind == "size")
    body = [[row.scheme, row.label, f"{size:{grouping}}"] for row, size in sizes if size]
    return Table("Flash of a verifier at -Os", [*KEY, "Verifier [bytes]"], body)


def _appendices(rows: Sequence[Row], with_statistics: bool, grouping: str) -> list[Table]:
    """Those that have anything in them."""
    tables = [*details(rows, with_statistics, grouping), verifiers(rows, grouping)]
    tables += [*host_tables(rows), *_absentees(rows), own_flags(rows), _sources(rows)]
    return [table for table in tables if table.body]


def _header(kind: str, primitive: Primitive, speed_units: Sequence[str]) -> list[str]:
    names = SIZE_COLUMNS if kind == "size" else primitive.headings
    units = speed_units if kind == "speed" else [UNITS[kind]]
    return [*KEY, *(f"{name} {unit}" for name in names for unit in units)]


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*|<>&\[\]~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _markdown_table(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, ["---"] * len(header), *body))


def _markdown_row(row: Row) -> list[str]:
    scheme, label = _escaped(row.scheme), _escaped(row.clocked_label)
    if row.kind == "speed":
        cells = [
            "AVG: {:,} <br /> MIN: {:,} <br /> MAX: {:,}".format(*x) if x[0] else NOT_RUN
            for x in row.speeds()
        ]
        if row.fast_mhz:
            cells = [x for pair in zip(cells, row.milliseconds(","), strict=True) for x in pair]
        return [f"{scheme} ({len(row.results)} executions)", label, *cells]
    return [scheme, label, *row.cells(",", "%")]


def markdown(rows: Sequence[Row], with_statistics: bool = False) -> str:
    parts = []
    for block in blocks(rows):
        parts.append("".join(f"- {name}: {_escaped(value)}\n" for name, value in facts(block)))
        for kind, title in _sections(block):
            case = str.lower if kind == "speed" else str
            section = f"# {title}\n"
            for primitive in PRIMITIVES.values():
                header = [case(name) for name in _header(kind, primitive, MARKDOWN_SPEED)]
                body = [_markdown_row(row) for row in _of(block, kind, primitive)]
                section += f"## {primitive.heading}\n{_markdown_table(header, body)}"
            parts.append(section)
        for title, fast in _at_fast_clocks(block):
            header = _header(fast[0].kind, fast[0].primitive, MARKDOWN_FAST_SPEED)
            body = [_markdown_row(row) for row in fast]
            parts.append(f"# {title}\n{_markdown_table(header, body)}")
        for title, header, body in _appendices(block, with_statistics, ","):
            escaped = [[_escaped(cell) for cell in line] for line in body]
            parts.append(f"# {_escaped(title)}\n{_markdown_table(header, escaped)}")
    return "\n".join(parts)


def _csv_row(row: Row) -> list[str]:
    if row.kind == "speed":
        cells = [str(value or NOT_RUN) for triple in row.speeds() for value in triple]
        if row.fast_mhz:
            cells[1::3] = row.milliseconds()
        return [f"{row.scheme} ({len(row.results)} executions)", row.clocked_label, *cells]
    return [row.scheme, row.clocked_label, *row.cells()]


def _csv_lines(block: Sequence[Row], with_statistics: bool) -> Iterator[list[str]]:
    yield from facts(block)
    for kind, title in _sections(block):
        yield [title]
        for primitive in PRIMITIVES.values():
            yield from ([primitive.heading], _header(kind, primitive, CSV_SPEED))
            yield from map(_csv_row, _of(block, kind, primitive))
    for title, fast in _at_fast_clocks(block):
        header = _header(fast[0].kind, fast[0].primitive, CSV_FAST_SPEED)
        yield from ([title], header, *map(_csv_row, fast))
    for title, header, body in _appendices(block, with_statistics, ""):
        yield from ([title], header, *body)


def comma_separated(rows: Sequence[Row], with_statistics: bool = False) -> str:
    lines = (line for block in blocks(rows) for line in _csv_lines(block, with_statistics))
    harmless = ([f" {cell}" if FORMULA.match(cell) else cell for cell in line] for line in lines)
    return as_csv(cells + [""] * (CSV_FIELDS - len(cells)) for cells in harmless)


def name_columns(header: Sequence[str]) -> int:
    """How many come before the figures."""
    return sum(name in (*KEY, "Operation", "Kernel", "Firmware", "Label") for name in header)


def _summary_columns(group: Sequence[Row], clocks: Sequence[int]) -> Iterator[list[str]]:
    """Of one implementation, with a cell for each operation."""
    primitive = group[0].primitive
    empty = [""] * len(primitive.operations)
    yield from ([name, *empty[1:]] for name in (group[0].scheme, group[0].label))
    yield primitive.headings
    for fast_mhz in clocks:
        speeds = _of(group, "speed", primitive, fast_mhz)
        yield speeds[0].cells(",") if speeds else empty
        if fast_mhz:
            yield speeds[0].milliseconds(",") if speeds else empty
    stacks = _of(group, "stack", primitive)
    yield stacks[0].cells(",") if stacks else empty


def _summary_table(block: Sequence[Row]) -> str:
    unit = "Modelled cycles" if is_modelled(block[0].setting.platform) else "Cycles"
    clocks = sorted({row.fast_mhz for row in block if row.kind == "speed"}) or [0]
    header = [*KEY, "Operation"]
    for fast_mhz in clocks:
        header += [at_clock(unit, fast_mhz), "Milliseconds"] if fast_mhz else [unit]
    shown = [row for row in block if row.kind in ("speed", "stack")]
    body = [
        list(line)
        for group in grouped(shown, lambda row: (row.scheme, row.label))
        for line in zip(*_summary_columns(group, clocks), strict=True)
    ]
    return aligned([*header, "Stack bytes"], body, 3) if body else ""


def _titled(table: Table, names: int) -> str:
    return f"{table.title}\n\n{aligned(table.header, table.body, names)}" if table.body else ""


def summary(rows: Sequence[Row], with_statistics: bool = False) -> str:
    """Mean cycles beside stack, for a terminal."""
    parts = []
    for block in blocks(rows):
        tables = [_summary_table(block)]
        tables += [_titled(x, name_columns(x.header)) for x in details(block, with_statistics)]
        tables += [_titled(x, len(KEY)) for x in host_tables(block)]
        tables += [_titled(x, len(x.header)) for x in (*_absentees(block), own_flags(block))]
        if any(tables):
            parts += [*(f"\n{table}\n" for table in tables if table), "\n"]
            parts += [f"{name}: {value}\n" for name, value in facts(block)]
    return "".join(parts)


def omissions(rows: Sequence[Row], is_summary: bool) -> Iterator[str]:
    """What a form of table has no place for."""
    kinds = sorted({row.kind for row in rows} & {"hashing", "size"})
    if is_summary and kinds:
        yield f"The text form leaves out {' and '.join(kinds)}, which the other forms have"
    for block in blocks(rows):
        timed = {(x.scheme, x.label): x.figures for x in block if x.kind == "kernels"}
        for scheme, name in host_report.unpaired(timed):
            yield f"{scheme} - {name}: its kernels are left out, as their table is of ref and avx2"
