"""Times implementations natively. Everything is built first, and then runs alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median, quantiles

from mupq.base import processor
from mupq.base.errors import Failure
from mupq.base.parallel import in_parallel
from mupq.model.implementation import Implementation
from mupq.model.results import HOST_PREFIX, Result, Round, labels_of
from mupq.running import provenance
from mupq.running.batch import Task
from mupq.running.measurements import Blanks, Measurements, main_of

ROUNDS = 21


def _statistics(times: Sequence[int]) -> list[int]:
    deciles = quantiles(times, n=10, method="inclusive") if len(times) > 1 else times
    return [round(median(times)), round(deciles[0]), round(deciles[-1])]


class HostMeasurements(Measurements):
    def results(
        self, each: Implementation, blanks: Blanks, rounds: Sequence[Round]
    ) -> list[Result]:
        blank = blanks[0]
        columns = {
            name: _statistics([x.figures[name] for x in rounds]) for name in rounds[0].figures
        }
        figures = {label: column[0] for label, column in columns.items()}
        if blank.kind == "host":
            values = [*(value for column in columns.values() for value in column), len(rounds)]
            figures = dict(zip(labels_of("host", each.primitive), values, strict=True))
        return [replace(blank, figures=figures, printed=self.printed(each, rounds))]

    def _build(self, each: Implementation, kind: str) -> None:
        with suppress(Failure):  # which its task will meet again, and report
            self.runner.builder.program(each, main_of(kind))

    def built_tasks(
        self, chosen: Sequence[Implementation], threads: int, builders: int
    ) -> list[Task]:
        cases = [(each, "host") for each in chosen]
        cases += [(x, "kernels") for x in chosen if x.family and x.family.kernel_benchmark]
        in_parallel(self._build, builders, "build", *zip(*cases, strict=True))
        platform = f"{HOST_PREFIX}{processor.name()})"
        stacks = f"the stacks of {threads} threads" if threads > 1 else "the stacks of one thread"
        origins = {
            each: replace(origin, platform=platform, placement=stacks, clock="monotonic")
            for each, origin in provenance.before_building(self.runner, chosen).items()
        }
        parts = [range(self.runner.builder.options.iterations)]
        return [
            self.task(
                x, Result(kind, x.scheme, x.name, origins[x], {}, primitive=x.primitive), parts
            )
            for x, kind in cases
        ]
