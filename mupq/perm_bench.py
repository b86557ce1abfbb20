"""Builds programs on the permutation library alone, and reads the figures of its benchmark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from mupq import perm_config
from mupq.build import Builder
from mupq.errors import Failure
from mupq.tree import Tree

BENCHMARK = "mupq/firmware/perm/bench.c"
SURVEY_LENGTHS = [2**exponent for exponent in range(5, 13)]
PERK_LENGTHS = [79, 83, 112, 116, 146, 150]
LONGEST_IN_BYTES = 255


@dataclass(frozen=True)
class Timing:
    operation: str
    method: str
    with_randomness: bool
    kernels: str
    length: int
    time: float  # of one call: cycles on a board, nanoseconds on the host


def build(
    builder: Builder, tree: Tree, main: str, length: int, kernels: str, more: str = ""
) -> Path:
    """The shared archives must be there. `more` is added to perm_config.h."""
    folder = f"obj/perm/{Path(main).stem}-{length}-{kernels}-{builder.platform}"
    (tree.path / folder).mkdir(parents=True, exist_ok=True)
    header = perm_config.header(length, perm_config.Search(length).usual())
    (tree.path / folder / "perm_config.h").write_text(header + more)
    if kernels == "m4" and (length > LONGEST_IN_BYTES or "PERM_ENTRY_BYTES 2" in more):
        kernels = "m4-halfwords"
    target = f"{folder}/{kernels}{'' if builder.for_host else '.elf'}"
    builder.make(tree, "ROOTS=", f"PERM_PROGRAM={main}", f"PERM_FOLDER={folder}", target)
    return tree.path / target


def timings(lines: Sequence[str], length: int, kernels: str) -> Iterator[Timing]:
    starts = [at for at, line in enumerate(lines) if "|" in line]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            operation, method, fresh = lines[start].split("|")
            calls, *samples = map(int, lines[start + 2 : end : 2])
            yield Timing(operation, method, bool(fresh), kernels, length, median(samples) / calls)
        except (ValueError, ZeroDivisionError):
            raise Failure(f"the figures after {lines[start][:60]!r} are damaged") from None
