"""The time of a scheme on the host against the number of threads."""

from collections.abc import Iterator, Sequence
from statistics import median

from tqdm import tqdm

from mupq.boards.process import host
from mupq.building.builder import Builder
from mupq.model.implementation import Implementation
from mupq.model.results import labels_of
from mupq.reporting.layout import aligned
from mupq.running.runner import Runner


def _milliseconds(builder: Builder, each: Implementation, threads: int) -> list[float]:
    rounds = Runner(builder, host(threads)).measure(each, "speed")
    return [
        median(x.figures[label] for x in rounds) / 1e6
        for label in labels_of("speed", each.primitive)
    ]


def _rows(builder: Builder, each: Implementation, counts: Sequence[int]) -> Iterator[list[str]]:
    times = zip(*(_milliseconds(builder, each, threads) for threads in counts), strict=True)
    for heading, (alone, *more) in zip(each.primitive.headings, times, strict=True):
        cells = [f"{time:.2f} ({alone / time:.2f}x)" for time in more]
        yield [each.scheme, heading.lower(), f"{alone:.2f}", *cells]


def table(builder: Builder, chosen: Sequence[Implementation], counts: Sequence[int]) -> str:
    sets = tqdm(chosen, unit="set", leave=False, disable=None)
    rows = [row for each in sets for row in _rows(builder, each, counts)]
    header = ["set", "operation", *("1 thread" if x == 1 else f"{x} threads" for x in counts)]
    return aligned(header, rows, 2, "pipe")
