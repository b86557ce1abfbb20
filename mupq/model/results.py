"""The figures of one round, under their labels, and what they were taken with."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from mupq.model.primitives import SIGNATURE, Primitive

UNRECORDED = "unrecorded"
KINDS = ["stack", "speed", "hashing", "size", "skipped", "failed", "host", "kernels"]
TIMED_KINDS = {"speed", "hashing"}  # these run in rounds, and their figures depend on the clock
TROUBLE_KINDS = {"skipped", "failed"}  # these have a reason, and no figures
SIZE_SECTIONS = [".text", ".data", ".bss", ".total"]
VERIFIER = "verifier at -Os"  # a further size, which only some results have
PREPARED_KEY = "a prepared key"  # in a placement
STATISTICS = ["median nanoseconds", "first decile", "ninth decile"]
KERNEL_UNIT = " picoseconds"
HOST_PREFIX = "host ("  # and then the processor
MOST_PRINTED = 10_000  # values in a result, under labels of the user's own
LONGEST_LABEL = 60
# Their figures are 0 only for an operation that was not run.
MAIN_LABEL = re.compile(rf"\w+ (cycles|stack usage|{STATISTICS[0]})|\.total bytes")
NUMBER = r"[-+]?[0-9]{1,20}"

Printed = tuple[tuple[str, int], ...]  # such labels and their values, in the order they came
Draw = tuple[int, int, int]  # what decides the random bytes of a round on a virtual board


class Setting(NamedTuple):
    """What the rows of one table have in common."""

    platform: str = UNRECORDED
    placement: str = UNRECORDED
    compiler: str = UNRECORDED
    flags: str = UNRECORDED  # of a scheme that has none of its own

    @property
    def is_host(self) -> bool:
        return self.platform.startswith(HOST_PREFIX)

    @property
    def is_prepared(self) -> bool:
        return PREPARED_KEY in self.placement

    @property
    def scratch(self) -> int:
        definition = re.search(r"-DSIGM4_SCRATCH=(\d+)", self.flags)
        return int(definition[1]) if definition else 0


@dataclass(frozen=True)
class Provenance:
    platform: str = UNRECORDED
    placement: str = UNRECORDED
    compiler: str = UNRECORDED
    flags: str = UNRECORDED  # that the scheme was compiled with
    clock: str = UNRECORDED
    revision: str = UNRECORDED
    source: str = UNRECORDED  # a digest of the scheme's files
    code: str = UNRECORDED  # a digest of the machine code
    usual_flags: str = ""  # those of the setting, if `flags` are others
    board_model: str = ""  # the version of the virtual board


@dataclass(frozen=True)
class Round:
    figures: dict[str, int]
    printed: Printed = ()
    unread: tuple[str, ...] = ()  # lines that are no figure


@dataclass(frozen=True)
class Result:
    kind: str
    scheme: str
    implementation: str
    provenance: Provenance
    figures: Mapping[str, int]
    reason: str = ""  # for a skip or a failure
    time: datetime | None = None  # in UTC; files of format 1 and pqm4's have none
    primitive: Primitive = SIGNATURE
    measurement: str = ""  # the kind that failed or was skipped
    seed: int | None = None  # of the virtual board's RNG
    round: int = 0
    part_start: int = 0  # the round at which the board was last started
    fast_mhz: int = 0  # for a timed kind or its failure, if not taken at the benchmark clock
    printed: Printed = ()
    file_name: str = ""

    @property
    def recency(self) -> tuple[datetime, str]:
        """Results without a time count as the earliest, and only their names can order them."""
        return self.time or datetime.min.replace(tzinfo=UTC), self.file_name

    @property
    def draw(self) -> Draw | None:
        return None if self.seed is None else (self.seed, self.part_start, self.round)

    @property
    def setting(self) -> Setting:
        origin = self.provenance
        flags = origin.usual_flags or origin.flags
        return Setting(origin.platform, origin.placement, origin.compiler, flags)

    @property
    def whose(self) -> tuple[str, str, Setting]:
        return self.scheme, self.implementation, self.setting

    @property
    def population(self) -> tuple[object, ...]:
        """Results that agree in this are samples of one thing. On the host the placement tells the
        threads. Without a digest of the code, the name, the setting and the source stand for it."""
        origin = self.provenance
        code = (self.whose, origin.source) if origin.code == UNRECORDED else origin.code
        where = origin.platform, origin.placement, origin.clock
        return self.kind, self.measurement, self.primitive.folder, code, where


def at_clock(name: str, fast_mhz: int) -> str:
    """Whatever belongs to the fast clock has it in its name, and so is never taken for the same."""
    return f"{name} at {fast_mhz} MHz" if fast_mhz else name


def milliseconds(cycles: int, megahertz: int, grouping: str = "") -> str:
    return f"{cycles / (1000 * megahertz):{grouping}.3f}"


def labels_of(kind: str, primitive: Primitive) -> list[str]:
    """Of every kind but kernels, which each family names for itself."""
    names = primitive.labels
    return {
        "stack": [f"{name} stack usage" for name in names],
        "speed": [f"{name} cycles" for name in names],
        "hashing": [f"{name}{part} cycles" for name in names for part in ("", " hash")],
        "size": [f"{name} bytes" for name in SIZE_SECTIONS],
        "skipped": [],
        "failed": [],
        "host": [*(f"{name} {statistic}" for name in names for statistic in STATISTICS), "rounds"],
    }[kind]


def figures_in(lines: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """The number under each label. Raises ValueError unless each is there exactly once."""
    figures = {}
    for label in labels:
        values = [lines[at + 1] for at, line in enumerate(lines[:-1]) if line == f"{label}:"]
        if len(values) != 1:
            raise ValueError(f"'{label}' is there {len(values)} times")
        if not re.fullmatch(r"[0-9]{1,20}", values[0]):
            raise ValueError(f"'{label}' is {values[0][:40]!r}, not a number")
        figures[label] = int(values[0])
    return figures


def measurements_in(lines: Sequence[str], kind: str, primitive: Primitive) -> dict[str, int]:
    """Likewise, for all the labels of a kind."""
    labels = [line[:-1] for line in lines if line.endswith(f"{KERNEL_UNIT}:")]
    if kind != "kernels":
        labels = labels_of(kind, primitive)
    elif not labels:
        raise ValueError("no kernel is there")
    if kind == "size" and f"{VERIFIER} bytes:" in lines:
        labels.append(f"{VERIFIER} bytes")
    figures = figures_in(lines, labels)
    check_what_ran({label: figures[label] for label in labels if MAIN_LABEL.fullmatch(label)})
    return figures


def printed_in(lines: Sequence[str], known: Collection[str]) -> tuple[Printed, tuple[str, ...]]:
    """The whole numbers that follow a label, on its line or on the next, and all the other lines.
    A line with a known label and the one after it are in neither."""
    printed, unread, waiting = [], [], list(reversed(lines))
    while waiting:
        label, colon, value = (line := waiting.pop()).rpartition(":")
        if colon and not value and label in known:
            del waiting[-1:]
            continue
        if colon and not value and waiting and re.fullmatch(NUMBER, waiting[-1]):
            value = waiting.pop()
        elif re.search(rf":\s*{NUMBER}", label):  # several figures, or a time of day
            value = ""
        label = " ".join(label.split())
        if 0 < len(label) <= LONGEST_LABEL and re.fullmatch(NUMBER, value.strip()):
            printed.append((label, int(value.strip())))
        elif line:
            unread.append(line)
    return tuple(printed), tuple(unread)


def check_what_ran(values: Mapping[str, int]) -> None:
    """A board may leave out key generation, and then signing too. Such figures are 0."""
    ran = [value > 0 for value in values.values()]
    if ran != sorted(ran) or False in ran[-1:]:
        raise ValueError(f"there is no figure for {[x for x in values if not values[x]][-1]!r}")
