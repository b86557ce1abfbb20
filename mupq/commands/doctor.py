"""check the compiler, flasher, probe and serial port, and say what to do about each"""

from argparse import ArgumentParser, Namespace

from mupq.base.errors import Failure, UsageError
from mupq.commands import board_options
from mupq.model.build_options import BuildOptions
from mupq.running import diagnosis


def configure(parser: ArgumentParser) -> None:
    board_options.add_board(parser)
    board_options.add_cables(parser)
    board_options.add_opencm3(parser)


def _is_met(need: diagnosis.Need) -> bool:
    try:
        print(f"ok      {need.name}: {need.examine()}")
    except (Failure, UsageError) as trouble:
        print(f"FAILED  {need.name}: {trouble}\n        {need.advice}")
        return False
    return True


def run(arguments: Namespace) -> bool:
    build = BuildOptions(arguments.platform, opencm3=board_options.opencm3(arguments))
    met = [_is_met(need) for need in diagnosis.needs(build, board_options.cables(arguments))]
    return all(met)
