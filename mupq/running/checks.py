"""Runs jobs that pass or fail, and keep no figures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mupq.model.implementation import Implementation
from mupq.running.batch import Batch, Job
from mupq.running.journal import Journal
from mupq.running.protocol import read_test
from mupq.running.rig import Rig


def round_trips(rig: Rig, chosen: Sequence[Implementation]) -> list[Job]:
    options = rig.builder.options

    def test(each: Implementation) -> None:
        with rig.run(each, "test") as firmware:
            read_test(firmware, options.round_trips)

    return [Job(each, "test", partial(test, each), options.limit(each).what_ran) for each in chosen]


def run_checks(rig: Rig, batch: Batch, jobs: Sequence[Job], resume: bool, *facts: object) -> bool:
    """On a real board, notes each job that passes. `facts` are whatever else it depends on."""
    platform = rig.builder.options.platform
    if not platform.is_physical:
        return batch.run(jobs)
    journal = Journal(resume)
    setting = rig.builder.setting(jobs[0].implementation.tree)

    def unless_passed(job: Job) -> None:
        whose = job.implementation
        entry = platform.name, setting, str(whose), whose.source_digest(), job.step, job.note, facts
        if not journal.has(entry):
            job.work()
            journal.add(entry)

    passed = batch.run([replace(job, work=partial(unless_passed, job)) for job in jobs])
    if passed:
        journal.close()
    return passed
