"""measure how fast the virtual board runs, without and with flash wait states"""

from argparse import ArgumentParser, Namespace

from mupq.building import catalog
from mupq.building.builder import Builder
from mupq.commands import options
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import DEFAULT, platforms
from mupq.reporting.figures import shipped_cycles
from mupq.studies import board_speed

IMPLEMENTATION = "m4"
CYCLES = 2 * 10**9  # enough that starting a command counts for little


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="default: one of each family")
    add("--against", metavar="SIGM4", help="another sigm4 command, to run the same firmware")
    options.add_iterations(
        parser, f"rounds (default: as many as take {CYCLES // 10**6:,} million cycles)"
    )


def run(arguments: Namespace) -> None:
    commands = [board_speed.OURS, *([[arguments.against]] if arguments.against else [])]
    timings = {}
    everything = options.everything(arguments)
    samples = [name for each in everything if each.family for name in each.family.sample]
    for each in catalog.select(everything, arguments.schemes or samples, [IMPLEMENTATION]):
        a_round = shipped_cycles().get((each.scheme, each.name), CYCLES)
        rounds = arguments.iterations or max(1, round(CYCLES / a_round))
        for is_fast in False, True:
            build = BuildOptions(platforms()[DEFAULT], iterations=rounds, on_fast_clock=is_fast)
            program = Builder(build).program(each, "speed")
            timings[str(each), build.timed_mhz] = board_speed.measure(program, commands)
    print(board_speed.table(timings))
