"""Our figures beside those of other implementations, and beside the time of Keccak alone."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from mupq.base.files import read_lines
from mupq.base.installation import PACKAGE
from mupq.base.outputs import text_kind
from mupq.model.figure import Figure, Measure, Quantity
from mupq.model.primitives import PRIMITIVES, SIGNATURE
from mupq.reporting.layout import aligned

TITLES = dict(zip(SIGNATURE.labels, ["Key generation", "Signing", "Verification"], strict=True))
OPERATIONS = list(dict.fromkeys(x for each in PRIMITIVES.values() for x in each.labels))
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


def points(figures: Iterable[Figure], platform: str = PEERS_PLATFORM) -> list[Point]:
    """For each implementation with both cycles and stack there; then the peers, if that is their
    platform. No peer has a prepared key, so ours with one are left out."""
    values = {
        figure.subject: figure.value
        for figure in figures
        if figure.setting.platform == platform and not figure.setting.is_prepared
    }
    shares = {  # and not cycles, since one profiled run may be far from the mean
        (x["scheme"], x["implementation"], x["operation"]): int(x["keccak_cycles"])
        / int(x["modelled_cycles"])
        for x in _data("profiles.csv")
        if platform == PEERS_PLATFORM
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
        for operation in OPERATIONS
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
            is_peer=True,
            rival_of=x["rival_of"],
            fast_cycles=int(fast) if (fast := x[f"cycles_at_{FAST_MHZ}"]) else None,
        )
        for x in _data("peers.csv")
        if platform == PEERS_PLATFORM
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


def _figures(ours: Point, other: Point) -> Iterator[tuple[str, float]]:
    """With their headings. A point that is its own rival is set against Keccak alone."""
    keccak = ours.keccak_cycles or ours.cycles
    yield "cycles", ours.cycles
    if other != ours:
        yield from (("theirs", other.cycles), ("times faster", other.cycles / ours.cycles))
    yield from (("Keccak alone", keccak), ("times that", ours.cycles / keccak))
    yield "stack", ours.stack
    if other != ours:
        yield from (("theirs", other.stack), ("times less", other.stack / ours.stack))


def _table(pairs: list[tuple[Point, Point]]) -> str:
    columns = [["set", *(ours.scheme for ours, _ in pairs), "geometric mean"]]
    for column in zip(*(_figures(*pair) for pair in pairs), strict=True):
        heading, values = column[0][0], [value for _, value in column]
        if heading.startswith("times"):
            cells = [*(f"{x:.2f}" for x in values), f"**{geometric_mean(values):.2f}**"]
        else:
            cells = [*(f"{x:,}" for x in values), ""]
        columns.append([heading, *cells])
    header, *body = zip(*columns, strict=True)
    return aligned(header, body, 1, "pipe")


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
            parts += [f"### {TITLES[operation]}", _table(pairs)]
    return "\n\n".join(parts) + "\n"
