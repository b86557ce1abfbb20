"""What fault campaigns have found: as text, as CSV, and as a map."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from mupq.base.elf import Program
from mupq.base.outputs import Output, text_kind
from mupq.model.glitches import MODELS, SLICES, Census, Example, Outcome, Tally, kind_of
from mupq.model.images import Image, program_at
from mupq.reporting.charts import drawing

HEADINGS = ["subject", "input", "address", "function", "place", "model"]
HEADINGS += ["harmless", "refused", "crashes", "hangs", "findings", "replay"]
TABLE = text_kind(
    "table of faults", rf"{','.join(HEADINGS)}\r?\n(.*,0x[0-9A-F]{{8}},.*(,[0-9]+){{5}},[^,\n]*\n)*"
)
COLOURS = ["#d9d9d9", "#92c5de", "#f4c27a", "#9970ab", "#ca0020"]
MOST_LINES_SHOWN = 20


@dataclass(frozen=True)
class Report:
    """Of one campaign."""

    subject: str
    input: str
    prefix: str  # of the names of its faults
    models: Sequence[str]
    images: Sequence[Image]
    census: Census
    tally: Tally

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.subject, self.input]))

    def _program(self, address: int) -> Program:
        program = program_at([x for x in self.images if x.program], address, 0)
        assert program
        return program

    def function(self, address: int) -> str:
        return self._program(address).name_at(address)

    def place(self, address: int) -> str:
        return self._program(address).place_of(address)

    def path(self, example: Example) -> str:
        """A far jump looks like a call of the function that it is in."""
        addresses = *(x - 2 for x in example.returns), example.fault.address
        return " > ".join(name for name, _ in groupby(map(self.function, addresses)))

    def summary(self) -> str:
        census, tally, counts = self.census, self.tally, self.tally.outcomes()
        names = zip(Outcome, HEADINGS[6:], strict=False)
        shown = [f"{y} {counts[x]:,}" for x, y in names if counts[x] or x != Outcome.REFUSED]
        return (
            f"{self.title}, with {' '.join(self.models)}:\n"
            f"    tried {_share(tally.executions, census.executions)} executions, "
            f"{_share(counts.total(), census.faults)} faults\n"
            f"    {', '.join(reversed(shown))}"
        )


def _share(part: int, whole: int) -> str:
    percent = 100 * part / max(whole, 1)
    return f"{part:,} of {whole:,} ({min(percent, 99.9) if part < whole else 100:.3g}%)"


@dataclass(frozen=True)
class Finding:
    """All of one model at one instruction, in one campaign."""

    report: Report
    example: Example
    count: int

    @property
    def kind(self) -> str:
        return kind_of(self.example.fault.model)

    @property
    def function(self) -> str:
        return self.report.function(self.example.fault.address)


def findings_of(report: Report) -> Iterator[Finding]:
    for site, example in report.tally.examples.items():
        yield Finding(report, example, report.tally.by_site[*site, Outcome.FINDING])


def by_line(findings: Sequence[Finding], harm: str, replay: Callable[[str], str]) -> Iterator[str]:
    """The lines where the mildest fault suffices come first, and of those the latest in the run."""
    lines = defaultdict(list)
    for x in sorted(findings, key=lambda x: (MODELS.index(x.example.fault.model), -x.example.time)):
        lines[x.function, x.report.place(x.example.fault.address)].append(x)
    for (function, place), group in list(lines.items())[:MOST_LINES_SHOWN]:
        first, models = group[0], Counter[str]()
        for each in group:
            models[each.example.fault.model] += each.count
        inputs = ", ".join(dict.fromkeys(x.report.input for x in group))
        yield "\n    ".join(
            [
                f"{harm} after a fault in {function} at {place}",
                f"faults: {', '.join(f'{x} {count:,}' for x, count in models.items())}"
                + (f"; input: {inputs}" if inputs else ""),
                f"call path: {first.report.path(first.example)}",
                f"replay: {replay(f'{first.report.prefix}{first.example.fault}')}",
            ]
        )
    if len(lines) > MOST_LINES_SHOWN:
        yield f"and at {len(lines) - MOST_LINES_SHOWN:,} more source lines, which --csv lists"


def _as_text(cell: str) -> str:
    """A spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def write_table(output: Output, reports: Sequence[Report]) -> None:
    rows = csv.writer(text := io.StringIO(), lineterminator="\n")
    rows.writerow(HEADINGS)
    for report in reports:
        tally = report.tally
        for address, model in sorted({(address, model) for address, model, _ in tally.by_site}):
            names = report.subject, report.input, f"0x{address:08X}", report.function(address)
            counts = (tally.by_site[address, model, outcome] for outcome in Outcome)
            example = tally.examples.get((address, model))
            replay = f"{report.prefix}{example.fault}" if example else ""
            cells = *names, report.place(address), model, *map(str, counts), replay
            rows.writerow(map(_as_text, cells))
    output.write(text.getvalue().encode(errors="replace"))


def draw_map(output: Output, reports: Sequence[Report]) -> None:
    """A finding is marked above its slice too, since it may be one fault among thousands."""
    with drawing(output, 10, 0.6 + 1.7 * len(reports)) as figure:
        for number, report in enumerate(reports):
            axes, counts = figure.add_subplot(len(reports), 1, number + 1), report.tally.by_slice
            edges = [report.census.length * x / SLICES for x in range(SLICES + 1)]
            totals = [max(1, sum(counts[x, y] for y in Outcome)) for x in range(SLICES)]
            below = [0.0] * SLICES
            for outcome, label, colour in zip(Outcome, HEADINGS[6:], COLOURS, strict=False):
                above = [y + 100 * counts[x, outcome] / totals[x] for x, y in enumerate(below)]
                axes.stairs(above, edges, baseline=below, fill=True, color=colour, label=label)
                below = above
            found = [sum(edges[x : x + 2]) / 2 for x in range(SLICES) if counts[x, Outcome.FINDING]]
            axes.plot(found, [107] * len(found), "v", color=COLOURS[-1], clip_on=False, gid="found")
            axes.set(xlim=(0, edges[-1]), ylim=(0, 114), ylabel="% of the faults")
            axes.set_title(f"{report.title}: {' '.join(report.models)}", loc="left")
        axes.set_xlabel("instructions executed before the fault")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=5)
