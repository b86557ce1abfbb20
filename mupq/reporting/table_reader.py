"""Reads a CSV table, ours or pqm4's, as a spreadsheet may have saved it. What is clear is read, and
what is damaged is refused."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from mupq.base.files import MIB, read_at_most, text_of
from mupq.model.figure import FAILED, SKIPPED, Figure
from mupq.model.primitives import PRIMITIVES
from mupq.model.results import HOST_PREFIX, UNRECORDED, at_clock, check_what_ran
from mupq.model.spread import Spread
from mupq.reporting import report
from mupq.reporting.rows import NOT_RUN, STALE

MOST_BYTES = 64 * MIB
# What each compared column is called here.
COLUMNS = {
    f"{operation.heading} [{unit}]".lower(): f"{operation.label} {what}"
    for primitive in PRIMITIVES.values()
    for operation in primitive.operations
    for unit, what in (("cycles", "cycles"), ("bytes", "stack"), ("ns", "median nanoseconds"))
} | {"total [bytes]": "size"}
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


def _measures(headings: Sequence[str]) -> list[str | None]:
    """For each column, if it is compared. One that is not known may be a user's own, unless a
    column is missing that it could be."""
    measures = [COLUMNS.get(MEAN.sub("", heading)) for heading in headings]
    known = set(filter(None, measures))
    if "size" in known or len(known) >= 3 or any(map(OF_ANOTHER_TABLE.fullmatch, headings)):
        return measures
    for heading, measure in zip(headings, measures, strict=True):
        if not measure and not NOT_COMPARED.fullmatch(heading):
            raise ValueError(f"the heading {heading[:60]!r} is none that sigm4 or pqm4 writes")
    return measures


def _digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def _value(cell: str, measure: str) -> int:
    """0 for an operation that was not run."""
    if cell.lower() == NOT_RUN:
        return 0
    if not (number := WHOLE_NUMBER.fullmatch(cell)):
        raise ValueError(f"{measure} is {cell[:40]!r}, not a whole number with all its digits")
    if not (value := _digits(number[1])):
        raise ValueError(f"{measure} is 0, which no measurement gives")
    return value


class _Table:
    """The state while the rows go by."""

    def __init__(self) -> None:
        self.facts = dict.fromkeys(report.FACTS, UNRECORDED)
        self.headings: list[str] = []
        self.measures: list[str | None] = []

    def _begin(self, second: str, rest: Sequence[str]) -> None:
        self.headings, self.measures = [cell.lower() for cell in rest], []
        if {second.lower(), *self.headings[:1]} & {"operation", "kernel", "firmware"}:
            # The host's ratios, statistics and the user's own labels are not compared.
            self.headings = []
        elif second.lower() != "implementation":
            raise ValueError(f"the heading {second[:60]!r} should be Implementation")
        elif self.headings[:1] not in (["reason"], ["measurement"]):
            self.measures = _measures(self.headings)

    def _values(self, rest: Sequence[str], fast_mhz: int) -> dict[str, int]:
        if self.headings[:1] == ["reason"]:
            return {SKIPPED: 0}
        if self.headings[:1] == ["measurement"]:
            return {f"{at_clock(''.join(rest[:1]).lower(), fast_mhz)} {FAILED}": 0}
        cells = zip(self.measures, [*rest, *[""] * len(self.measures)], strict=False)
        values = {measure: _value(cell, measure) for measure, cell in cells if measure}
        if values:
            check_what_ran(values)
        return {at_clock(measure, fast_mhz): value for measure, value in values.items() if value}

    def _spread(self, first: str, rest: Sequence[str], measure: str, mean: int) -> Spread | None:
        """From the rounds and the extremes, if the row has them whole."""
        extremes = {
            part[2]: _digits(number[1])
            for heading, cell in zip(self.headings, rest, strict=False)
            if (part := re.fullmatch(r"(.*?) ?\((min|max).*\)", heading))
            and COLUMNS.get(part[1]) == measure.partition(" at ")[0]
            and (number := WHOLE_NUMBER.fullmatch(cell))
        }
        rounds, most = EXECUTIONS.search(first), extremes.get("max", 0)
        least = extremes.get("min", 2 * mean - most)
        if not (rounds and least <= mean <= most):
            return None
        return Spread.from_range(_digits(rounds[1]), mean, most - least)

    def read(self, row: Sequence[str], is_whole: bool) -> Iterator[Figure]:
        first, second, *rest = [*row, ""] if len(row) < 2 else row
        if (fact := first.capitalize()) in self.facts:
            is_board = fact == "Platform" and not second.startswith(HOST_PREFIX)
            self.facts[fact] = second.partition(" ")[0].lower() if is_board else second
        elif first.lower() == "scheme":
            self._begin(second, rest)
        elif second or any(x for x, measure in zip(rest, self.measures, strict=False) if measure):
            if rest and not is_whole and any(self.measures[len(rest) - 1 : len(rest)]):
                raise ValueError("the file ends inside a figure; if it is whole, end its last line")
            scheme, name = REMARK.sub("", first), REMARK.sub("", second)
            clock, name = FAST_CLOCK.search(name), FAST_CLOCK.sub("", name)
            for measure, value in self._values(rest, int(clock[1]) if clock else 0).items():
                if not (scheme and name):
                    raise ValueError(f"its {'implementation' if scheme else 'scheme'} is empty")
                spread = self._spread(first, rest, measure, value)
                yield Figure(tuple(self.facts.values()), scheme, name, measure, value, spread)


def figures_in_table(path: Path) -> Iterator[Figure]:
    """Raises ValueError, with the row and the cause."""
    (rows, ends_whole), table = _cells(path), _Table()
    for number, row in enumerate(rows, 1):
        try:
            yield from table.read(row, ends_whole or number < len(rows))
        except ValueError as cause:
            raise ValueError(f"in the row of {' '.join(row[:2])[:80]!r}, {cause}") from None
