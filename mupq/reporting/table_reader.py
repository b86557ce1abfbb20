"""Reads a CSV table, ours or pqm4's, as a spreadsheet may have saved it. What is clear is read, and
what is damaged is refused."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mupq.base.files import MIB, read_at_most, text_of
from mupq.model.figure import Figure, Measure, Quantity
from mupq.model.primitives import PRIMITIVES
from mupq.model.results import HOST_PREFIX, Setting, check_what_ran
from mupq.model.spread import Spread
from mupq.reporting import report
from mupq.reporting.rows import NOT_RUN, STALE

MOST_BYTES = 64 * MIB
UNITS = {"cycles": Quantity.CYCLES, "bytes": Quantity.STACK, "ns": Quantity.NANOSECONDS}
COLUMNS = {  # those that are compared
    f"{operation.heading} [{unit}]".lower(): Measure(quantity, operation.label)
    for primitive in PRIMITIVES.values()
    for operation in primitive.operations
    for unit, quantity in UNITS.items()
} | {"total [bytes]": Measure(Quantity.SIZE)}
OWN_FLAGS = [heading.lower() for heading in report.OWN_FLAGS_COLUMNS]
MEAN = re.compile(r" ?\((mean|avg\.?|average)\)$")
NOT_COMPARED = re.compile(r"|.*\((min|max)\w*\.?\)|\.\w+ \[bytes\]|.*\[ms\].*|rounds|spread")
OF_ANOTHER_TABLE = re.compile(r".*\[%\]|revision|verifier \[bytes\]")
REMARK = re.compile(rf" ?\((\d[\d ,.]* ?executions?|{STALE})\)$", re.IGNORECASE)
EXECUTIONS = re.compile(r"\((\d[\d ,.]{0,12}) ?executions\)$", re.IGNORECASE)
FAST_CLOCK = re.compile(r" ?\bat ([1-9][0-9]{0,4}) ?MHz$", re.IGNORECASE)
# Every figure is whole, so a mark before three digits can only group them.
WHOLE_NUMBER = re.compile(r"(\d{1,20}|\d{1,3}(?:[ ,.'\u2019]\d{3}){1,6})(?:[.,]00?)?")


def _plain(cell: str) -> str:
    """Any kind of space is a space, and what has no width is nothing."""
    if not cell.isascii():
        cell = "".join(x for x in cell if unicodedata.category(x) != "Cf")
    return " ".join(cell.split())


def _cells(path: Path) -> tuple[list[list[str]], bool]:
    """And whether the last line is known to be whole."""
    try:
        text = text_of(read_at_most(path, MOST_BYTES))
        lines = [line for line in text.splitlines() if line.strip()]
        header = next(x for x in lines if re.match(r"\W*scheme\W+implementation", x, re.IGNORECASE))
        delimiter = re.findall(r"[,;\t|]", header)[0]
        rows = [list(map(_plain, row)) for row in csv.reader(lines, delimiter=delimiter)]
    except (UnicodeDecodeError, StopIteration, IndexError, csv.Error):
        raise ValueError(
            "it is not a CSV table: no row of text starts Scheme, Implementation"
        ) from None
    return rows, text.endswith(("\n", "\r"))


def _measures(headings: Sequence[str]) -> list[Measure | None]:
    """For each column, if it is compared. One that is not known may be a user's own, unless a
    column is missing that it could be."""
    measures = [COLUMNS.get(MEAN.sub("", heading)) for heading in headings]
    known = set(filter(None, measures))
    if (
        Measure(Quantity.SIZE) in known
        or len(known) >= 3
        or any(map(OF_ANOTHER_TABLE.fullmatch, headings))
    ):
        return measures
    for heading, measure in zip(headings, measures, strict=True):
        if not measure and not NOT_COMPARED.fullmatch(heading):
            raise ValueError(f"the heading {heading[:60]!r} is none that sigm4 or pqm4 writes")
    return measures


def _digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def _value(cell: str, measure: Measure) -> int:
    """0 for an operation that was not run."""
    if cell.lower() == NOT_RUN:
        return 0
    if not (number := WHOLE_NUMBER.fullmatch(cell)):
        raise ValueError(f"{measure} is {cell[:40]!r}, not a whole number with all its digits")
    if not (value := _digits(number[1])):
        raise ValueError(f"{measure} is 0, which no measurement gives")
    return value


def _without_clock(label: str) -> tuple[str, int]:
    clock = FAST_CLOCK.search(label)
    return FAST_CLOCK.sub("", label), int(clock[1]) if clock else 0


class _Table:
    """The state while the rows go by."""

    def __init__(self) -> None:
        self.facts = dict(zip(report.FACTS, Setting(), strict=True))
        self.figures: list[Figure] = []
        self.own_flags: dict[object, str] = {}
        self.headings: list[str] = []
        self.measures: list[Measure | None] = []

    def _begin(self, second: str, rest: Sequence[str]) -> None:
        self.headings, self.measures = [cell.lower() for cell in rest], []
        if self.headings[:2] == OWN_FLAGS:
            return
        if {second.lower(), *self.headings[:1]} & {"operation", "kernel", "firmware"}:
            # The host's ratios, statistics and the user's own labels are not compared.
            self.headings = []
        elif second.lower() != "implementation":
            raise ValueError(f"the heading {second[:60]!r} should be Implementation")
        elif self.headings[:1] not in (["reason"], ["measurement"]):
            self.measures = _measures(self.headings)

    def _values(self, rest: Sequence[str], fast_mhz: int) -> dict[Measure, int]:
        if self.headings[:1] == ["reason"]:
            return {Measure(Quantity.SKIPPED): 0}
        if self.headings[:1] == ["measurement"]:
            return {Measure(Quantity.FAILED, "".join(rest[:1]).lower(), fast_mhz): 0}
        cells = zip(self.measures, [*rest, *[""] * len(self.measures)], strict=False)
        values = {measure: _value(cell, measure) for measure, cell in cells if measure}
        check_what_ran({str(measure): value for measure, value in values.items()})
        return {x._replace(fast_mhz=fast_mhz): value for x, value in values.items() if value}

    def _spread(
        self, first: str, rest: Sequence[str], measure: Measure, mean: int
    ) -> Spread | None:
        """From the rounds and the extremes, if the row has them whole."""
        extremes = {
            part[2]: _digits(number[1])
            for heading, cell in zip(self.headings, rest, strict=False)
            if (part := re.fullmatch(r"(.*?) ?\((min|max).*\)", heading))
            and COLUMNS.get(part[1]) == measure._replace(fast_mhz=0)
            and (number := WHOLE_NUMBER.fullmatch(cell))
        }
        rounds, most = EXECUTIONS.search(first), extremes.get("max", 0)
        least = extremes.get("min", 2 * mean - most)
        if not (rounds and least <= mean <= most):
            return None
        return Spread.from_range(_digits(rounds[1]), mean, most - least)

    def _read_entry(self, first: str, second: str, rest: Sequence[str]) -> None:
        setting, scheme = Setting(*self.facts.values()), REMARK.sub("", first)
        name, fast_mhz = _without_clock(REMARK.sub("", second))
        if self.headings[:2] == OWN_FLAGS:
            kinds, flags, *_ = *rest, "", ""
            for kind, clock in map(_without_clock, kinds.split(", ")):
                self.own_flags[setting, scheme, name, (kind, clock)] = flags
        for measure, value in self._values(rest, fast_mhz).items():
            if not (scheme and name):
                raise ValueError(f"its {'implementation' if scheme else 'scheme'} is empty")
            spread = self._spread(first, rest, measure, value)
            self.figures.append(Figure(setting, scheme, name, measure, value, spread))

    def read(self, row: Sequence[str], is_whole: bool) -> None:
        first, second, *rest = [*row, ""] if len(row) < 2 else row
        if (fact := first.capitalize()) in self.facts:
            is_board = fact == "Platform" and not second.startswith(HOST_PREFIX)
            self.facts[fact] = second.partition(" ")[0].lower() if is_board else second
        elif first.lower() == "scheme":
            self._begin(second, rest)
        elif second or any(x for x, measure in zip(rest, self.measures, strict=False) if measure):
            if rest and not is_whole and any(self.measures[len(rest) - 1 : len(rest)]):
                raise ValueError("the file ends inside a figure; if it is whole, end its last line")
            self._read_entry(first, second, rest)

    def with_own_flags(self, figure: Figure) -> Figure:
        key = figure.setting, figure.scheme, figure.implementation, figure.measure.unit
        return replace(figure, own_flags=self.own_flags[key]) if key in self.own_flags else figure


def figures_in_table(path: Path) -> list[Figure]:
    """Raises ValueError, with the row and the cause."""
    (rows, ends_whole), table = _cells(path), _Table()
    for number, row in enumerate(rows, 1):
        try:
            table.read(row, ends_whole or number < len(rows))
        except ValueError as cause:
            raise ValueError(f"in the row of {' '.join(row[:2])[:80]!r}, {cause}") from None
    return list(map(table.with_own_flags, table.figures))
