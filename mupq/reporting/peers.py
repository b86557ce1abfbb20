"""Our figures beside those of other implementations, and beside the time of Keccak alone."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from tabulate import tabulate

from mupq.base.files import read_lines
from mupq.base.installation import PACKAGE
from mupq.base.outputs import text_kind
from mupq.model.figure import Figure, Measure, Quantity
from mupq.model.primitives import SIGNATURE

TITLES = dict(zip(SIGNATURE.labels, ["Key generation", "Signing", "Verification"], strict=True))
PREAMBLE = (
    "# Every set beside its peer\n\n"
    "Written by `sigm4 chart`. Cycles are modelled, unless a peer's name says that they are "
    "from hardware. Stack is in bytes."
)
TABLE = text_kind(
    "table of peers",
    re.escape(PREAMBLE) + r"\n(\n## .* against .*\n"
    rf"(\n### ({'|'.join(TITLES.values())})\n\n"
    r"\| set [ |A-Za-z]+\n[|:-]+\n(\| ([\w.+-]+|geometric mean) +\|[ |*,.\d]+\n)+)+)*",
)
PEERS_PLATFORM = "virtual"  # where they were measured
FAST_MHZ = 168
AXES = Quantity.CYCLES, Quantity.STACK
DEFAULT = "m4"  # what an implementation without a peer is set against


@dataclass(frozen=True)
class Point:
    scheme: str
    name: str
    operation: str
    cycles: int
    stack: int
    keccak_cycles: int | None = None  # of our own, where a profile is on record
    is_peer: bool = False
    rival_of: str = ""
    fast_cycles: int | None = None  # at FAST_MHZ, where that was measured


def _data(name: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(read_lines(PACKAGE / "data" / name))


def points(figures: Iterable[Figure]) -> list[Point]:
    """For each implementation with both cycles and stack on the virtual board; then the peers."""
    values = {
        figure.subject: figure.value
        for figure in figures
        if figure.setting.platform == PEERS_PLATFORM
    }
    shares = {  # and not cycles, since one profiled run may be far from the mean
        (x["scheme"], x["implementation"], x["operation"]): int(x["keccak_cycles"])
        / int(x["modelled_cycles"])
        for x in _data("profiles.csv")
    }
    ours = [
        Point(
            *key,
            cycles := values[scheme, name, Measure(Quantity.CYCLES, operation)],
            values[scheme, name, Measure(Quantity.STACK, operation)],
            round(cycles * shares[key]) if key in shares else None,
            fast_cycles=values.get((scheme, name, Measure(Quantity.CYCLES, operation, FAST_MHZ))),
        )
        for scheme, name in sorted({subject[:2] for subject in values})
        for operation in SIGNATURE.labels
        if (key := (scheme, name, operation))
        and all((scheme, name, Measure(x, operation)) in values for x in AXES)
    ]
    return ours + [
        Point(
            x["scheme"],
            x["peer"],
            x["operation"],
            int(x["cycles"]),
            int(x["stack_bytes"]),
            None,
            True,
            x["rival_of"],
            int(fast) if (fast := x[f"cycles_at_{FAST_MHZ}"]) else None,
        )
        for x in _data("peers.csv")
    ]


def _base(point: Point, everything: Iterable[Point]) -> Point | None:
    """For a variant: the same of its base set."""
    wanted = point.scheme.rpartition("-")[0], point.name, point.operation
    return next((x for x in everything if (x.scheme, x.name, x.operation) == wanted), None)


def _rivals(point: Point, everything: list[Point]) -> Iterator[tuple[str, Point]]:
    """Each with the title of their table."""
    alike = [x for x in everything if (x.scheme, x.operation) == (point.scheme, point.operation)]
    base = _base(point, everything)
    variant = f" `{point.scheme.removeprefix(base.scheme)}`" if base else ""
    family = re.sub(r"(.{3,}?)-.*", r"\1", point.scheme).upper()  # as in ML-DSA, or CROSS
    ours = f"{family}{variant} `{point.name}` against"
    peers = [x for x in alike if x.rival_of == point.name]
    for rival in peers or [x for x in alike if x.name == DEFAULT != point.name]:
        yield f"{ours} `{rival.name}`", rival
    if base:
        yield f"{ours} the base sets", base
    if not base and not any(x.is_peer for x in alike):
        yield f"{ours} Keccak alone", point


def _table_alone(ours: list[Point]) -> str:
    floors = [x.keccak_cycles or x.cycles for x in ours]
    ratios = [x.cycles / floor for x, floor in zip(ours, floors, strict=True)]
    body = [
        [x.scheme, f"{x.cycles:,}", f"{floor:,}", f"{ratio:.2f}", f"{x.stack:,}"]
        for x, floor, ratio in zip(ours, floors, ratios, strict=True)
    ]
    body.append(["geometric mean", "", "", f"**{geometric_mean(ratios):.2f}**", ""])
    header = ["set", "cycles", "Keccak alone", "times that", "stack"]
    return tabulate(body, header, "pipe", disable_numparse=True, colalign=["left"] + ["right"] * 4)


def _table(pairs: list[tuple[Point, Point]]) -> str:
    body, ratios = [], []
    for ours, other in pairs:
        keccak = ours.keccak_cycles or ours.cycles
        ratios.append((other.cycles / ours.cycles, ours.cycles / keccak, other.stack / ours.stack))
        faster, beyond, smaller = (f"{ratio:.2f}" for ratio in ratios[-1])
        counts = ours.cycles, other.cycles, keccak, ours.stack, other.stack
        a, b, c, d, e = (f"{count:,}" for count in counts)
        body.append([ours.scheme, a, b, faster, c, beyond, d, e, smaller])
    faster, beyond, smaller = (f"**{geometric_mean(x):.2f}**" for x in zip(*ratios, strict=True))
    body.append(["geometric mean", "", "", faster, "", beyond, "", "", smaller])
    header = [
        "set",
        "cycles",
        "theirs",
        "times faster",
        "Keccak alone",
        "times that",
        "stack",
        "theirs",
        "times less",
    ]
    return tabulate(body, header, "pipe", disable_numparse=True, colalign=["left"] + ["right"] * 8)


def markdown(everything: list[Point]) -> str:
    """A table for each family, implementation and operation that has a profile."""
    groups: dict[str, dict[str, list[tuple[Point, Point]]]] = {}
    for point in everything:
        for title, rival in _rivals(point, everything) if point.keccak_cycles else []:
            groups.setdefault(title, {}).setdefault(point.operation, []).append((point, rival))
    parts = [PREAMBLE]
    for title, operations in groups.items():
        parts.append(f"## {title}")
        for operation, pairs in operations.items():
            has_rival = pairs[0][0] != pairs[0][1]
            table = _table(pairs) if has_rival else _table_alone([ours for ours, _ in pairs])
            parts += [f"### {TITLES[operation]}", table]
    return "\n\n".join(parts) + "\n"
