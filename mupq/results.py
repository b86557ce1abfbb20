"""Result files, in pqm4's tree: benchmarks/<kind>/crypto_sign/<scheme>/<impl>/<time>[_<round>].

A file is pairs of lines, a label and its value. Ours begin with their provenance and close with a
line "end", so that one cut short is noticed. docs/results.md has the format.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from mupq.errors import TooLarge
from mupq.files import MIB, draft, read_lines
from mupq.protocol import figures_in

FORMAT_LABEL, FORMAT, END = "sigm4 format", "1", "end"
UNRECORDED = "unrecorded"
OPERATIONS = ["keypair", "sign", "verify"]
STATISTICS = ["median nanoseconds", "first decile", "ninth decile"]
KERNELS = [
    "powers of g",
    "vector times matrix",
    "masks and seal",
    "packing",
    "seed tree",
    "Merkle tree",
]
LABELS = {
    "stack": [f"{name} stack usage" for name in OPERATIONS],
    "speed": [f"{name} cycles" for name in OPERATIONS],
    "hashing": [f"{name}{part} cycles" for name in OPERATIONS for part in ("", " hash")],
    "size": [f".{name} bytes" for name in ("text", "data", "bss", "total")],
    "skipped": [],
    "host": [f"{name} {statistic}" for name in OPERATIONS for statistic in STATISTICS] + ["rounds"],
    "kernels": [f"{name} picoseconds" for name in KERNELS],
}
TIMED_MAINS = {"speed", "hashing"}  # these run in rounds, on the benchmark clock
MOST_FILE_BYTES = MIB
FILE_NAME = re.compile(r"([0-9]{14}|frommake)(_[0-9]+)?")


@dataclass(frozen=True, order=True)
class Provenance:
    platform: str = UNRECORDED
    placement: str = UNRECORDED
    compiler: str = UNRECORDED
    flags: str = UNRECORDED
    clock: str = UNRECORDED
    revision: str = UNRECORDED
    source: str = UNRECORDED  # a digest of the files that were compiled


@dataclass(frozen=True)
class Result:
    kind: str
    scheme: str
    implementation: str
    provenance: Provenance
    figures: Mapping[str, int]
    reason: str = ""  # for a skip
    time: str = ""
    is_kem: bool = False  # its figures go by the names of a signature's


def _text(result: Result) -> bytes:
    values = {FORMAT_LABEL: FORMAT, **asdict(result.provenance), **result.figures}
    values |= {"reason": result.reason} if result.reason else {}
    return "".join([*(f"{key}:\n{value}\n" for key, value in values.items()), END, "\n"]).encode()


def store(root: Path, rounds: Sequence[Result]) -> None:
    """Files one run's results under a time that no other run has taken."""
    first = rounds[0]
    folder = root / first.kind / "crypto_sign" / first.scheme / first.implementation
    folder.mkdir(parents=True, exist_ok=True)
    time = datetime.now()
    for number, result in enumerate(rounds):
        suffix = f"_{number}" if first.kind in TIMED_MAINS else ""
        with draft(root, _text(result)) as finished:
            while True:
                try:
                    (folder / f"{time:%Y%m%d%H%M%S}{suffix}").hardlink_to(finished)
                    break
                except FileExistsError:
                    time += timedelta(seconds=1)


def _read(path: Path, kind: str, scheme: str, implementation: str) -> Result:
    lines = read_lines(path, MOST_FILE_BYTES)
    is_kem = path.parts[-4] == "crypto_kem"
    if is_kem:
        lines = [re.sub("^decaps", "verify", re.sub("^encaps", "sign", line)) for line in lines]
    values = {label[:-1]: value for label, value in pairwise(lines) if label.endswith(":")}
    names = [field.name for field in fields(Provenance)]
    provenance = Provenance()
    if any(name in values for name in (FORMAT_LABEL, *names)):  # pqm4's files have none of these
        if lines[-1] != END:
            raise ValueError("it is cut short")
        if missing := [name for name in (FORMAT_LABEL, *names) if name not in values]:
            raise ValueError(f"it has no '{missing[0]}'")
        if values[FORMAT_LABEL] != FORMAT:
            raise ValueError(f"its format is {values[FORMAT_LABEL]!r}; this sigm4 reads {FORMAT}")
        provenance = Provenance(**{name: values[name] for name in names})
    figures = figures_in(lines, LABELS[kind])
    if kind in TIMED_MAINS:  # a board may leave out key generation, and then signing too
        ran = [figures[f"{name} cycles"] > 0 for name in OPERATIONS]
        if ran != sorted(ran) or not any(ran):
            raise ValueError("an operation took no cycles")
    if kind == "skipped" and "reason" not in values:
        raise ValueError("it has no 'reason'")
    reason = values.get("reason", "")
    return Result(kind, scheme, implementation, provenance, figures, reason, path.name[:14], is_kem)


def load(root: Path) -> tuple[list[Result], list[str]]:
    """All results, and a line about each file that was left out."""
    results, complaints = [], []
    for path in sorted(root.rglob("*")):
        if path.is_dir() or path.name.startswith(".draft-"):
            continue
        match path.relative_to(root).parts:
            case [kind, "crypto_sign" | "crypto_kem", scheme, name, file] if (
                kind in LABELS and FILE_NAME.fullmatch(file)
            ):
                try:
                    results.append(_read(path, kind, scheme, name))
                except UnicodeDecodeError:
                    complaints.append(f"{path} is left out: it is not text")
                except TooLarge as error:
                    complaints.append(f"{error}, so it is left out")
                except (ValueError, OSError) as error:
                    complaints.append(f"{path} is left out: {error}")
            case _:
                complaints.append(f"{path} is left out: a result has another name or place")
    return results, complaints
