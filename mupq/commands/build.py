"""build the firmware into elf/ and bin/, or with -p host the programs into bin-host/"""

from argparse import ArgumentParser, Namespace

from mupq.base.outputs import Outputs
from mupq.building.builder import Builder
from mupq.commands import options, output_options
from mupq.running import products
from mupq.running.batch import Batch


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_clock(parser)
    output_options.add_force(parser)


def run(arguments: Namespace) -> bool:
    chosen = options.chosen_to_build(arguments)
    builder = Builder(options.build_options(arguments))
    tasks = products.tasks(builder, chosen, Outputs(arguments.force))
    return Batch(arguments.jobs, arguments.schemes).run(tasks)
