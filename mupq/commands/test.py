"""sign and verify with fresh keys, and check that a wrong key is refused"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from mupq.building import catalog
from mupq.commands import options
from mupq.running import checks


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)


def run(arguments: Namespace) -> bool:
    with catalog.opened(arguments.foreign) as everything:
        chosen = options.chosen_to_build(arguments, everything)
        build = options.build_options(arguments)
        round_trips = arguments.iterations or build.round_trips
        runner = options.runner(arguments, replace(build, round_trips=round_trips))
        tasks = checks.round_trips(runner, chosen)
        return checks.run_checks(
            runner, options.batch(arguments), tasks, options.resumes(arguments), round_trips
        )
