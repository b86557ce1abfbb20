"""sign and verify with fresh keys, and check that a wrong key is refused"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from mupq.commands import options, worker_options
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
    resumes, parts = worker_options.resumes(arguments), runner.parts(round_trips)
    tasks = [
        Task(
            x,
            "test",
            partial(runner.run_parts, x, "test", RoundTrips, own),
            build.limit(x).what_ran,
        )
        for x in chosen
        if (own := arguments.shard.of(parts))
    ]
    return run_checks(runner, options.batch(arguments), tasks, resumes, round_trips)
