"""Result files, in pqm4's tree: benchmarks/<kind>/<primitive>/<scheme>/<impl>/<time>[_<round>].

A file is pairs of lines, a label and its value. Ours begin with their provenance and close with a
line "end", so that one cut short is noticed. docs/measuring.md has the format.
What was timed at the fast clock lies in a folder such as speed-168mhz, because pqm4's scripts
average all that they find in speed.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from mupq.base.errors import TooLarge, UsageError
from mupq.base.files import DRAFT_PREFIX, MIB, locked, read_lines, write_whole
from mupq.model.platforms import platforms
from mupq.model.primitives import PRIMITIVES, Primitive
from mupq.model.results import (
    KINDS,
    TIMED_KINDS,
    Provenance,
    Result,
    figures_in,
    measurements_in,
    printed_in,
)

FORMAT_LABEL, FORMAT, END = "sigm4 format", "2", "end"
PART_START = "part starts at round"
MOST_FILE_BYTES = 4 * MIB  # room for the most printed figures, under the longest labels
FIELDS = {field.name.replace("_", " "): field.name for field in fields(Provenance)}  # by label
FIRST_LABELS = [FORMAT_LABEL, "platform", "placement", "compiler", "flags", "clock", "revision"]
# By format. In an earlier one, the labels of a later one are a user's own.
NEEDED = {"1": [*FIRST_LABELS, "source"], "2": [*FIRST_LABELS, "source", "code", "time"]}
OPTIONAL = {
    "1": ["seed", "measurement", "reason"],
    "2": ["seed", "measurement", "reason", "usual flags", "board model", PART_START],
}
FILE_NAME = re.compile(r"([0-9]{14}|frommake)(_[0-9]{1,9})?")
FAST_KINDS = "|".join([*TIMED_KINDS, "failed"])
KIND_FOLDER = re.compile(rf"({'|'.join(KINDS)})|({FAST_KINDS})-([1-9][0-9]{{0,4}})mhz")


def _text(result: Result, time: datetime) -> bytes:
    values = {
        FORMAT_LABEL: FORMAT,
        **{label: getattr(result.provenance, name) for label, name in FIELDS.items()},
        "time": time.isoformat(timespec="microseconds"),
        **result.figures,
        "seed": result.seed,
        PART_START: result.part_start or None,
        "measurement": result.measurement,
        "reason": " ".join(result.reason.split()),
    }
    ours = [(label, value) for label, value in values.items() if value not in (None, "")]
    printed = [(f"its {x}" if x in values else x, value) for x, value in result.printed]
    lines = [*(f"{label}:\n{value}\n" for label, value in (*ours, *printed)), END, "\n"]
    return "".join(lines).encode(errors="replace")


def store(root: Path, rounds: Sequence[Result]) -> None:
    """Files one run's results with the present time, under a name that no other run has taken."""
    first = rounds[0]
    kind = f"{first.kind}-{first.fast_mhz}mhz" if first.fast_mhz else first.kind
    folder = root / kind / first.primitive.folder / first.scheme / first.implementation
    folder.mkdir(parents=True, exist_ok=True)
    suffixes = [f"_{x.round}" if first.kind in TIMED_KINDS else "" for x in rounds]
    with locked(folder):
        name = time = datetime.now(UTC)
        while any((folder / f"{name:%Y%m%d%H%M%S}{suffix}").exists() for suffix in suffixes):
            name += timedelta(seconds=1)
        for suffix, result in zip(suffixes, rounds, strict=True):
            write_whole(folder / f"{name:%Y%m%d%H%M%S}{suffix}", _text(result, time))


def _fast_mhz(kind: str, provenance: Provenance, of_the_folder: int) -> int:
    """A file that was moved in among those of the benchmark clock is still none of them."""
    if of_the_folder and provenance.clock != f"{of_the_folder} MHz":
        raise ValueError(f"its clock is {provenance.clock!r}, and not that of its folder")
    board = platforms().get(provenance.platform)
    if kind in TIMED_KINDS and board and board.fast_mhz != board.benchmark_mhz:
        return board.fast_mhz if provenance.clock == f"{board.fast_mhz} MHz" else of_the_folder
    return of_the_folder


def _our_values(lines: Sequence[str]) -> dict[str, str]:
    """Those under sigm4's own labels, of which pqm4's files have none."""
    values = {label[:-1]: value for label, value in pairwise(lines) if label.endswith(":")}
    if not any(label in values for label in NEEDED["1"]):
        return {}
    if lines[-1] != END:
        raise ValueError("it is cut short")
    if (version := values.get(FORMAT_LABEL, FORMAT)) not in NEEDED:
        raise ValueError(f"its format is {version!r}; this sigm4 reads {' and '.join(NEEDED)}")
    if missing := [label for label in NEEDED[version] if label not in values]:
        raise ValueError(f"it has no '{missing[0]}'")
    return {x: values[x] for x in (*NEEDED[version], *OPTIONAL[version]) if x in values}


def _time(text: str) -> datetime:
    with suppress(ValueError):
        if (time := datetime.fromisoformat(text)).utcoffset() == timedelta(0):
            return time
    raise ValueError(f"'time' is {text[:40]!r}, not a time in UTC")


def _read(
    path: Path, place: re.Match[str], primitive: Primitive, scheme: str, implementation: str
) -> Result:
    kind, lines = place[1] or place[2], read_lines(path, MOST_FILE_BYTES)
    values = _our_values(lines)
    provenance = Provenance(**{name: values[x] for x, name in FIELDS.items() if x in values})
    figures = measurements_in(lines, kind, primitive)
    for label in {"skipped": ["reason"], "failed": ["reason", "measurement"]}.get(kind, []):
        if label not in values:
            raise ValueError(f"it has no '{label}'")
    numbers = figures_in(lines, [label for label in ("seed", PART_START) if label in values])
    ours = values or ["sum"]  # which make leaves in raw output
    return Result(
        *(kind, scheme, implementation, provenance, figures),
        reason=values.get("reason", ""),
        time=_time(values["time"]) if "time" in values else None,
        primitive=primitive,
        measurement=values.get("measurement", ""),
        seed=numbers.get("seed"),
        part_start=numbers.get(PART_START, 0),
        round=int(path.name.partition("_")[2] or 0),
        fast_mhz=_fast_mhz(kind, provenance, int(place[3] or 0)),
        printed=printed_in(lines, [*ours, *figures])[0],
        file_name=path.name[:14],
    )


def _files(folder: Path, depth: int = 0) -> Iterator[Path]:
    """Links are followed, and no result lies deeper, so a loop of them ends."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and depth < 4:
            yield from _files(path, depth + 1)
        elif not path.name.startswith(DRAFT_PREFIX):
            yield path


def load(root: Path, must_be_whole: bool = False) -> list[Result]:
    """Each file that is left out is named on stderr."""
    results = []

    def damaged(path: Path, cause: object) -> None:
        if must_be_whole:
            raise UsageError(f"{path} is damaged: {cause}")
        print(f"{path} is left out: {cause}", file=sys.stderr)

    for path in _files(root) if root.is_dir() else ():
        match path.relative_to(root).parts:
            case [kind, folder, scheme, name, file] if (
                (place := KIND_FOLDER.fullmatch(kind))
                and folder in PRIMITIVES
                and FILE_NAME.fullmatch(file)
            ):
                try:
                    results.append(_read(path, place, PRIMITIVES[folder], scheme, name))
                except (TooLarge, ValueError, OSError) as error:
                    damaged(path, error)
            case _ if not path.exists():
                damaged(path, "it is a link to nothing")
            case _:
                print(f"{path} is left out: a result has another name or place", file=sys.stderr)
    return results
