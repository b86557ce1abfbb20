"""The table and the chart of handshakes a second."""

from collections.abc import Mapping, Sequence

from mupq.base.outputs import Output
from mupq.reporting.charts import drawing
from mupq.reporting.layout import aligned
from mupq.studies.tls import Handshakes

Runs = Mapping[str, Sequence[Handshakes]]  # by scheme, and then for each delay


def _rates(runs: Runs) -> dict[str, list[float]]:
    """The fastest first."""
    order = sorted(runs, key=lambda name: -runs[name][0].per_second)
    return {name: [x.per_second for x in runs[name]] for name in order}


def table(runs: Runs, delays: Sequence[int]) -> str:
    rows = [
        [
            name,
            *(f"{x:,.{2 if x < 10 else 1}f}" for x in rates),
            *(f"{x:,}" for x in runs[name][0].bytes_sent),
        ]
        for name, rates in _rates(runs).items()
    ]
    header = ["signatures", *(f"{x} ms" for x in delays), "client's bytes", "server's bytes"]
    return aligned(header, rows, 1, "pipe")


def chart(output: Output, runs: Runs, delays: Sequence[int], network: str) -> None:
    rates = _rates(runs)
    with drawing(output, 1.5 + 2.2 * len(delays), 1 + 0.2 * len(rates)) as figure:
        figure.suptitle(f"TLS 1.3 handshakes a second. The delay is each way, by {network}")
        (row,) = figure.subplots(1, len(delays), sharey=True, squeeze=False)
        colours = ["C0" if name.islower() else "#999999" for name in rates]
        for axes, delay, values in zip(row, delays, zip(*rates.values(), strict=True), strict=True):
            axes.barh(list(rates), values, color=colours)
            axes.set(title=f"{delay} ms", ylim=(len(rates) - 0.5, -0.5))
