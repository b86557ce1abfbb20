"""Runs tasks that pass or fail, and keep no figures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mupq.running.batch import Batch, Task
from mupq.running.journal import Journal
from mupq.running.runner import Runner


def run_checks(
    runner: Runner, batch: Batch, tasks: Sequence[Task], resume: bool, *facts: object
) -> bool:
    """On a real board, notes each task that passes. Its step is the main that it runs, and `facts`
    are whatever else it depends on."""
    platform = runner.builder.options.platform
    if not platform.is_physical:
        return batch.run(tasks)
    journal = Journal(resume)

    def unless_passed(task: Task) -> None:
        whose = task.implementation
        code = runner.product(whose, task.step).code
        entry = runner.platform.name, code, str(whose), task.step, task.note, facts
        journal.unless_passed(entry, task.work)

    passed = batch.run([replace(task, work=partial(unless_passed, task)) for task in tasks])
    if passed:
        journal.close()
    return passed
