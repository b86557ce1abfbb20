"""compare the virtual board's cycles with those of hardware, on small loops"""

from argparse import ArgumentParser, Namespace

from mupq.base.errors import Failure
from mupq.building.builder import Builder
from mupq.commands import board_options, options
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import DEFAULT, platforms
from mupq.running import connection
from mupq.studies import calibration


def configure(parser: ArgumentParser) -> None:
    meaning = f"a real board times the loops too (default: {DEFAULT})"
    board_options.add_platform(parser, lambda each: each.chip == calibration.CHIP, meaning=meaning)
    board_options.add_cables(parser)


def run(arguments: Namespace) -> None:
    chosen, modelled = BuildOptions(arguments.platform), BuildOptions(platforms()[DEFAULT])
    cables = board_options.cables(arguments)
    board, loops = connection.board(chosen, cables), calibration.published()
    measured = {"Published hardware": calibration.hardware_of(loops)}
    program = calibration.build(Builder(chosen), options.everything(arguments)[0].tree, loops)
    model = calibration.measure(connection.board(modelled, cables), program, loops)
    if chosen.platform.is_physical:
        is_a_model = connection.recorded_as(chosen.platform, board).is_modelled
        source = "Your virtual board, modelled" if is_a_model else "Your board"
        measured[source] = calibration.measure(board, program, loops)
    print(calibration.table(model, measured))
    for source, cycles in measured.items():
        if misses := list(calibration.misses(model, cycles)):
            raise Failure(f"the model disagrees with {source.lower()}: {'; '.join(misses)}")
