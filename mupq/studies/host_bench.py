"""Times implementations natively. Everything is built first, and then runs alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from mupq.base import processor
from mupq.base.errors import Failure
from mupq.base.parallel import in_parallel
from mupq.building.tree import revision
from mupq.model.implementation import Implementation
from mupq.model.results import HOST_PREFIX, Provenance, Result, labels_of
from mupq.reporting import result_files
from mupq.running.batch import Job
from mupq.running.measurements import noting_trouble
from mupq.running.rig import Rig

ROUNDS = 21
MAINS = {"host": "speed", "kernels": "kernels"}


def _statistics(times: Sequence[int]) -> list[int]:
    deciles = quantiles(times, n=10, method="inclusive") if len(times) > 1 else times
    return [round(median(times)), round(deciles[0]), round(deciles[-1])]


@dataclass
class Bench:
    rig: Rig
    folder: Path
    threads: int
    taken: list[Result] = field(default_factory=list)

    def _build(self, each: Implementation, kind: str) -> None:
        with suppress(Failure):  # which its job will meet again, and report
            self.rig.builder.program(each, MAINS[kind])

    def _blank(self, each: Implementation, kind: str) -> Result:
        setting = self.rig.builder.setting(each.tree)
        threads = f"{self.threads} threads" if self.threads > 1 else "one thread"
        provenance = Provenance(
            *(f"{HOST_PREFIX}{processor.name()})", f"the stacks of {threads}"),
            *(setting.compiler, setting.flags, "monotonic"),
            revision=revision(each.tree),
            source=each.source_digest(on_the_host=True),
        )
        return Result(kind, each.scheme, each.name, provenance, {}, primitive=each.primitive)

    def _measure(self, each: Implementation, kind: str) -> None:
        blank, keep = self._blank(each, kind), partial(result_files.store, self.folder)
        with noting_trouble(blank, keep):
            rounds = self.rig.measure(each, MAINS[kind])
        columns = {
            name: _statistics([x.figures[name] for x in rounds]) for name in rounds[0].figures
        }
        figures = {label: column[0] for label, column in columns.items()}
        if kind == "host":
            values = [*(value for column in columns.values() for value in column), len(rounds)]
            figures = dict(zip(labels_of(kind, each.primitive), values, strict=True))
        result = replace(blank, figures=figures, printed=self.rig.printed(each, rounds))
        keep([result])
        self.taken.append(result)

    def jobs(self, chosen: Sequence[Implementation], builders: int) -> list[Job]:
        cases = [(each, "host") for each in chosen]
        cases += [(x, "kernels") for x in chosen if x.family and x.family.has_kernel_benchmark]
        in_parallel(self._build, builders, "build", *zip(*cases, strict=True))
        return [Job(each, MAINS[kind], partial(self._measure, each, kind)) for each, kind in cases]
