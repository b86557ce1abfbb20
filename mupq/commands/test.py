"""sign and verify with fresh keys, and check that a wrong key is refused"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from mupq.commands import options
from mupq.running.batch import Task
from mupq.running.checks import run_checks
from mupq.running.jobs import RoundTrips


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)


def run(arguments: Namespace) -> bool:
    chosen = options.chosen_to_build(arguments)
    build = options.build_options(arguments)
    round_trips = arguments.iterations or build.round_trips
    runner = options.runner(arguments, replace(build, round_trips=round_trips))
    test = partial(runner.run, main="test", work=RoundTrips(round_trips))
    tasks = [Task(x, "test", partial(test, x), build.limit(x).what_ran) for x in chosen]
    return run_checks(
        runner, options.batch(arguments), tasks, options.resumes(arguments), round_trips
    )
