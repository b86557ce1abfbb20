"""SVG charts. matplotlib is slow to load, so it is imported only when one is drawn."""

import hashlib
import io
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mupq.base.outputs import Kind, Output, whole_text
from mupq.model.call_tree import Call
from mupq.reporting.peers import Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Names are never read as mathematics, and the same data gives the same file.
STYLE = {"text.parse_math": False, "svg.hashsalt": "sigm4", "svg.fonttype": "none", "font.size": 8}
PEER_STYLE: dict[str, Any] = {"color": "#666666", "fillstyle": "none"}
FLAME_COLOURS = ["#f6c26b", "#f4a259", "#f08a5d", "#fbd87f", "#f7b267", "#f9dc5c"]
FLAME_CHARACTERS = 210  # that fit across the graph


def _with_digest(svg: str) -> str:
    """Any drawing is valid SVG, so only this last line tells a chart from one that was edited."""
    return f"{svg}<!-- Drawn by sigm4: {hashlib.sha256(svg.encode()).hexdigest()} -->\n"


def _is_as_drawn(path: Path) -> bool:
    text = whole_text(path)
    return text == _with_digest(text.rpartition("<!--")[0])


CHART = Kind("chart of sigm4's", _is_as_drawn)


@contextmanager
def drawing(output: Output, width: float, height: float) -> Iterator["Figure"]:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type,unused-ignore]
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
    output.write(_with_digest(svg.getvalue()).encode())


def _flames(axes: "Axes", call: Call, left: int, depth: int, whole: int) -> None:
    colour = FLAME_COLOURS[zlib.crc32(call.name.encode()) % len(FLAME_COLOURS)]
    axes.barh(depth, call.cycles, 0.95, left, color=colour, edgecolor="white", linewidth=0.3)
    if (room := FLAME_CHARACTERS * call.cycles // whole) > 3:
        axes.text(
            left + whole / 600, depth, f"{call.name} {call.cycles / whole:.1%}"[:room], va="center"
        )
    for callee in sorted(call.callees, key=lambda callee: -callee.cycles):
        if callee.cycles > whole / 2000:
            _flames(axes, callee, left, depth + 1, whole)
        left += callee.cycles


def flame_graph(output: Output, title: str, operations: Mapping[str, Call]) -> None:
    depths = [max(map(len, root.paths())) for root in operations.values()]
    with drawing(output, 16, 0.22 * sum(depths) + 2) as figure:
        panels = figure.subplots(len(depths), height_ratios=depths)
        for axes, (operation, root) in zip(panels, operations.items(), strict=True):
            _flames(axes, root, 0, 0, root.cycles)
            axes.set_title(f"{title}, {operation}: {root.cycles:,} modelled cycles", loc="left")
            axes.set_xlim(0, root.cycles)
            axes.set_axis_off()


def _stack_panel(axes: "Axes", points: Sequence[Point]) -> None:
    if not points:  # as for a set that the board can only verify with
        axes.text(0.5, 0.5, "not run on the board", ha="center")
        axes.set_axis_off()
        return
    ours = [point for point in points if not point.is_peer]
    for point, marker in zip(points, cycle("osD^vP")):
        style = PEER_STYLE
        if not point.is_peer:
            style = {"markersize": 9 - 1.5 * min(ours.index(point), 4)}  # since they may overlap
        axes.plot(point.stack / 1024, point.cycles / 1e6, marker, label=point.name, **style)
    if floor := next((point for point in ours if point.keccak_cycles), None):
        label = f"Keccak alone, in {floor.name}"
        axes.axhline((floor.keccak_cycles or 0) / 1e6, color="#999999", ls="--", lw=1, label=label)
    axes.set_xlim(left=0)
    axes.set_ylim(0, 1.1 * max(point.cycles for point in points) / 1e6)
    axes.set(xlabel="stack (KiB)", ylabel="million modelled cycles")


def against_stack(output: Output, schemes: Sequence[str], points: Sequence[Point]) -> None:
    with drawing(output, 9, 2.7 * len(schemes)) as figure:
        for scheme, row in zip(
            schemes, figure.subplots(len(schemes), 2, squeeze=False), strict=True
        ):
            for operation, axes in zip(("sign", "verify"), row, strict=True):
                _stack_panel(
                    axes, [x for x in points if (x.scheme, x.operation) == (scheme, operation)]
                )
                axes.set_title(f"{scheme}, {operation}")
            row[1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def against_scratch(output: Output, series: Mapping[str, Mapping[int, int]]) -> None:
    with drawing(output, 4.5 * len(series), 2.8) as figure:
        (row,) = figure.subplots(1, len(series), squeeze=False)
        for axes, (name, points) in zip(row, series.items(), strict=True):
            amounts = sorted(points)
            axes.plot([x / 1024 for x in amounts], [points[x] / 1e6 for x in amounts], "o-")
            axes.set(
                title=f"{name}, sign", xlabel="scratch (KiB)", ylabel="million modelled cycles"
            )
            axes.set_ylim(0, 1.1 * max(points.values()) / 1e6)
