"""Charts, as SVG, PDF or PNG. matplotlib is slow to load, so it is imported only to draw."""

import hashlib
import io
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mupq.base.errors import UsageError
from mupq.base.files import read_at_most
from mupq.base.outputs import MOST_TEXT_BYTES, Kind, Output, Outputs, whole_text
from mupq.model.call_tree import Call
from mupq.model.platforms import is_modelled
from mupq.model.primitives import PRIMITIVES
from mupq.model.results import UNRECORDED
from mupq.reporting.peers import PEERS_PLATFORM, Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Names are never read as mathematics, and the same data gives the same file.
STYLE = {"text.parse_math": False, "svg.hashsalt": "sigm4", "svg.fonttype": "none", "font.size": 8}
STYLE |= {"pdf.fonttype": 42, "savefig.dpi": 200}  # publishers refuse fonts of type 3
PNG_END_BYTES = 12
PEER_STYLE: dict[str, Any] = {"color": "#666666", "fillstyle": "none"}
FLAME_COLOURS = ["#f6c26b", "#f4a259", "#f08a5d", "#fbd87f", "#f7b267", "#f9dc5c"]
FLAME_CHARACTERS = 210  # that fit across the graph


def _mark(drawn: bytes) -> bytes:
    """Any drawing is a valid file, so only this tells a chart from one that was edited."""
    return b"Drawn by sigm4: " + hashlib.sha256(drawn).hexdigest().encode()


def _marked_png(drawn: bytes) -> bytes:
    """A chunk of text, before the closing one."""
    chunk = b"tEXtComment\0" + _mark(drawn)
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return drawn[:-PNG_END_BYTES] + framed + drawn[-PNG_END_BYTES:]


class Form(NamedTuple):
    marked: Callable[[bytes], bytes]
    metadata: dict[str, None]  # that would differ from run to run
    end_bytes: int = 0  # behind the mark

    def is_as_drawn(self, data: bytes) -> bool:
        end = len(data) - self.end_bytes
        start = end - (len(self.marked(data)) - len(data))
        return data == self.marked(data[:start] + data[end:])


FORMS = {
    "svg": Form(lambda drawn: drawn + b"<!-- %s -->\n" % _mark(drawn), {"Date": None}),
    "pdf": Form(lambda drawn: drawn + b"%% %s\n" % _mark(drawn), {"CreationDate": None}),
    "png": Form(_marked_png, {}, PNG_END_BYTES),
}


def _is_as_drawn(path: Path) -> bool:
    data = read_at_most(path, MOST_TEXT_BYTES)
    if FORMS["pdf"].is_as_drawn(data) or FORMS["png"].is_as_drawn(data):
        return True
    return FORMS["svg"].is_as_drawn(whole_text(path).encode())


CHART = Kind("chart of sigm4's", _is_as_drawn)


def _form_of(path: Path) -> str:
    if (form := path.suffix[1:].lower() or "svg") not in FORMS:
        raise UsageError(f"{path}: a chart's name must end in .svg, .pdf or .png")
    return form


def claim(outputs: Outputs, path: Path) -> Output:
    _form_of(path)
    return outputs.claim(path, CHART)


@contextmanager
def drawing(output: Output, width: float, height: float) -> Iterator["Figure"]:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type,unused-ignore]
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        drawn, form = io.BytesIO(), _form_of(output.path)
        figure.savefig(drawn, format=form, metadata=FORMS[form].metadata)
    output.write(FORMS[form].marked(drawn.getvalue()))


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


def _stack_panel(axes: "Axes", points: Sequence[Point], unit: str) -> None:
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
    axes.set(xlabel="stack (KiB)", ylabel=unit)


def _unit(platform: str) -> str:
    unit = f"million {'modelled ' if is_modelled(platform) else ''}cycles"
    return unit if platform in (PEERS_PLATFORM, UNRECORDED) else f"{unit}, on {platform}"


def against_stack(
    output: Output, schemes: Sequence[str], points: Sequence[Point], platform: str
) -> None:
    """Of each scheme, the two operations that follow key generation."""
    with drawing(output, 9, 2.7 * len(schemes)) as figure:
        for scheme, row in zip(
            schemes, figure.subplots(len(schemes), 2, squeeze=False), strict=True
        ):
            own = [x for x in points if x.scheme == scheme]
            last = {x.operation for x in own}
            primitive = next(x for x in PRIMITIVES.values() if x.labels[-1] in last)
            for operation, axes in zip(primitive.labels[1:], row, strict=True):
                _stack_panel(axes, [x for x in own if x.operation == operation], _unit(platform))
                axes.set_title(f"{scheme}, {operation}")
            row[1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def against_scratch(output: Output, series: Mapping[str, Mapping[int, int]], platform: str) -> None:
    with drawing(output, 4.5 * len(series), 2.8) as figure:
        (row,) = figure.subplots(1, len(series), squeeze=False)
        for axes, (name, points) in zip(row, series.items(), strict=True):
            amounts = sorted(points)
            axes.plot([x / 1024 for x in amounts], [points[x] / 1e6 for x in amounts], "o-")
            axes.set(title=f"{name}, sign", xlabel="scratch (KiB)", ylabel=_unit(platform))
            axes.set_ylim(0, 1.1 * max(points.values()) / 1e6)
