"""Tables and charts of the permutation library's benchmark."""

from collections.abc import Sequence
from dataclasses import astuple, fields

from tabulate import tabulate

from mupq.base.outputs import Output, text_kind
from mupq.reporting import charts
from mupq.reporting.layout import aligned, as_csv, by_key
from mupq.studies import perm_codes
from mupq.studies.perm_bench import Timing

PANEL_COLUMNS = 3
COLUMNS = [*(field.name for field in fields(Timing)), "unit"]
TIMINGS = text_kind(
    "table of timings",
    ",".join(COLUMNS) + r"\n(([\w -]+,){2}(True|False),\w+,\d+,-?\d+\.\d,[a-z ]+\n)*",
)


def _title(timing: Timing) -> str:
    title = timing.operation.capitalize()
    if timing.operation not in ("samplers", "integers"):
        return title
    return f"{title}, {'with' if timing.with_randomness else 'without'} the cost of SHAKE128"


def _table(timings: Sequence[Timing]) -> str:
    lengths = sorted({timing.length for timing in timings})
    rows = []
    for method, same_method in by_key(timings, lambda timing: timing.method).items():
        for kernels, series in by_key(same_method, lambda timing: timing.kernels).items():
            cells = {timing.length: f"{timing.time:,.0f}" for timing in series}
            rows.append([method, kernels, *(cells.get(n, "") for n in lengths)])
    return aligned(["method", "kernels", *map(str, lengths)], rows, 2, "pipe")


def _sizes(lengths: Sequence[int]) -> str:
    rows = [
        ["pairs", *(-(-n * perm_codes.pair_bits(n) // 2) for n in lengths)],
        ["optimal", *map(perm_codes.rank_bits, lengths)],
        [
            "quasi-optimal",
            *(perm_codes.quasi_bits(perm_codes.Search(n).usual()) for n in lengths),
        ],
    ]
    return tabulate(rows, ["code", *map(str, lengths)], "pipe")


def markdown(timings: Sequence[Timing], where: str, unit: str) -> str:
    parts = [
        "# Permutation methods side by side",
        f"Written by `sigm4 bench-perm`, {where}. Columns are lengths, and figures {unit} a call.",
    ]
    for title, group in by_key(timings, _title).items():
        parts += [f"## {title}", _table(group)]
    if coded := sorted({x.length for x in timings if x.operation == "compression"}):
        parts += ["## Bits a permutation", _sizes(coded)]
    return "\n\n".join(parts) + "\n"


def comma_separated(timings: Sequence[Timing], unit: str) -> str:
    lines = ([*astuple(timing)[:-1], f"{timing.time:.1f}", unit] for timing in timings)
    return as_csv([COLUMNS, *lines])


def chart(output: Output, timings: Sequence[Timing], unit: str) -> None:
    panels = by_key(timings, _title)
    rows = -(-len(panels) // PANEL_COLUMNS)
    with charts.drawing(output, 4 * PANEL_COLUMNS, 3 * rows) as figure:
        figure.suptitle("Solid lines have the processor's kernels, dotted ones the portable")
        for number, (title, group) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(rows, PANEL_COLUMNS, number)
            for colour, (method, same) in enumerate(by_key(group, lambda x: x.method).items()):
                by_kernels = by_key(same, lambda x: x.kernels)
                for place, (kernels, series) in enumerate(by_kernels.items()):
                    axes.plot(
                        [x.length for x in series],
                        [x.time for x in series],
                        ":" if kernels == "portable" else "-",
                        marker="." if len(series) == 1 else "",
                        color=f"C{colour}",
                        label=None if place else method,
                    )
            axes.set_xscale("log", base=2)
            axes.set_yscale("log")
            axes.set(title=title, xlabel="length", ylabel=unit)
            axes.minorticks_off()
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_formatter("{x:,.0f}")
            axes.legend(frameon=False)
