"""Builds programs on the permutation library alone, and reads the figures of its benchmark."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from mupq.base import processor
from mupq.base.errors import Failure
from mupq.base.links import Board
from mupq.base.parallel import in_parallel
from mupq.building.builder import Builder
from mupq.model.implementation import AVX2_FLAGS, Tree
from mupq.running.jobs import PATIENT_SECONDS
from mupq.running.protocol import Run
from mupq.studies import perm_codes

BENCHMARK = "mupq/firmware/perm/bench.c"
SURVEY_LENGTHS = [2**exponent for exponent in range(5, 13)]
PERK_LENGTHS = [79, 83, 112, 116, 146, 150]
LONGEST_IN_BYTES = LONGEST_CODED = 255
HOST_PASSES = 5  # a host slows down for seconds at a time, which is all of one length's samples
KERNELS = {
    "portable": ["*_portable.c"],
    "m4": ["m4/*.[cS]"],
    "m4 with halfwords": ["perm_count_portable.c", "m4/perm_scan_m4.c", "perm_sort_portable.c"],
    "avx2": ["perm_count_portable.c", "avx2/*.c"],
}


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
    """`more` is added to perm_config.h."""
    header = perm_codes.header(length, perm_codes.Search(length).usual()) + more
    folder = f"perm-{kernels}-{hashlib.sha256(header.encode()).hexdigest()[:16]}"
    (tree.path / folder).mkdir(exist_ok=True)
    (tree.path / folder / "perm_config.h").write_text(header)
    if kernels == "m4" and (length > LONGEST_IN_BYTES or "PERM_ENTRY_BYTES 2" in more):
        kernels = "m4 with halfwords"
    shared = (x for x in tree.files("common/perm/*.c") if not x.endswith("_portable.c"))
    sources = main, *shared, *tree.files(*(f"common/perm/{x}" for x in KERNELS[kernels]))
    flags = "-Icommon/perm", f"-I{folder}", *(AVX2_FLAGS if kernels == "avx2" else ())
    return builder.standalone(tree, sources, *flags)


def _timings(lines: Sequence[str], length: int, kernels: str) -> Iterator[Timing]:
    starts = [at for at, line in enumerate(lines) if "|" in line]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            operation, method, fresh = lines[start].split("|")
            calls, *samples = map(int, lines[start + 2 : end : 2])
            yield Timing(operation, method, bool(fresh), kernels, length, median(samples) / calls)
        except (ValueError, ZeroDivisionError):
            raise Failure(f"the figures after {lines[start][:60]!r} are damaged") from None


def measure(
    builder: Builder, board: Board, tree: Tree, lengths: Sequence[int], workers: int
) -> list[Timing]:
    """With the processor's kernels and the portable ones. All is built before anything runs.
    A host's figure is that of its best pass."""
    platform = builder.options.platform
    tuned = ["m4"]
    if platform.is_host:
        tuned = ["avx2"] if processor.has_avx2() else []
    cases = [(length, kernels) for length in lengths for kernels in (*tuned, "portable")]

    def program_for(case: tuple[int, str]) -> Path:
        codes = "#define PERM_BENCH_CODES\n" if case[0] <= LONGEST_CODED else ""
        return build(builder, tree, BENCHMARK, *case, codes)

    def run(case: tuple[int, str], program: Path) -> list[Timing]:
        with board.start(program) as link:
            return list(_timings(next(Run(link, PATIENT_SECONDS).rounds(0)), *case))

    programs = in_parallel(program_for, workers, "build", cases)
    passes, workers = (1, workers) if platform.is_modelled else (HOST_PASSES, 1)
    found = in_parallel(run, workers, "run", passes * cases, passes * programs)
    return [
        min(repeats, key=lambda timing: timing.time)
        for at in range(len(cases))
        for repeats in zip(*found[at :: len(cases)], strict=True)
    ]
