"""Times implementations natively. Everything is built first, and then runs alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from mupq import processor, results
from mupq.batch import Job, in_parallel
from mupq.catalog import Implementation
from mupq.errors import Failure
from mupq.protocol import read_figures
from mupq.results import LABELS, Provenance, Result
from mupq.rig import Rig

ROUNDS = 21
MAINS = {"host": "speed", "kernels": "kernels"}


def _statistics(times: Sequence[int]) -> list[int]:
    deciles = quantiles(times, n=10, method="inclusive") if len(times) > 1 else times
    return [round(median(times)), round(deciles[0]), round(deciles[-1])]


@dataclass
class Bench:
    rig: Rig
    folder: Path
    revision: str
    threads: int
    taken: list[Result] = field(default_factory=list)

    def _build(self, each: Implementation, kind: str) -> None:
        with suppress(Failure):  # which its job will meet again, and report
            self.rig.builder.program(each, MAINS[kind])

    def _measure(self, each: Implementation, kind: str) -> None:
        main, count = MAINS[kind], self.rig.builder.iterations
        setting = self.rig.builder.setting(each.tree)
        with self.rig.run(each, main) as program:
            rounds = read_figures(program, LABELS[main], count)
        columns = [_statistics([x[label] for x in rounds]) for label in LABELS[main]]
        values = [x[0] for x in columns]
        if kind == "host":
            values = [*(value for column in columns for value in column), count]
        threads = f"{self.threads} threads" if self.threads > 1 else "one thread"
        provenance = Provenance(
            *(f"host ({processor.name()})", f"the stacks of {threads}"),
            *(setting.compiler, setting.flags, "monotonic"),
            revision=f"from {each.tree.foreign.name!r}" if each.tree.foreign else self.revision,
            source=each.source_digest(),
        )
        result = Result(
            kind, each.scheme, each.name, provenance, dict(zip(LABELS[kind], values, strict=True))
        )
        results.store(self.folder, [result])
        self.taken.append(result)

    def jobs(self, chosen: Sequence[Implementation], builders: int) -> list[Job]:
        cases = [
            (x, kind) for x in chosen for kind in MAINS if kind == "host" or x.family == "cross"
        ]
        in_parallel(self._build, builders, "build", *zip(*cases, strict=True))
        return [Job(each, MAINS[kind], partial(self._measure, each, kind)) for each, kind in cases]
