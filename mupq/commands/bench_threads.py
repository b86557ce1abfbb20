"""time a scheme on the host against the number of threads"""

import os
from argparse import ArgumentParser, Namespace

from mupq.base import processor
from mupq.building import catalog
from mupq.building.builder import Builder
from mupq.commands import options
from mupq.model.build_options import BuildOptions
from mupq.model.families import Offer
from mupq.model.platforms import HOST
from mupq.studies import threads

THREADED = "avx2"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="default: all with threads")
    meaning = "may be repeated (default: 1, 2, 4, ... and all cores)"
    options.add_number(parser, "--threads N", 1, 1024, meaning, action="append")
    options.add_iterations(parser, "rounds to take the median of", default=15)


def run(arguments: Namespace) -> None:
    cores = len(os.sched_getaffinity(0))
    counts = sorted(set(arguments.threads or [cores, *(2**x for x in range(cores.bit_length()))]))
    builder = Builder(BuildOptions(HOST, openmp=True, iterations=arguments.iterations))
    everything = options.everything(arguments)
    usual = sorted({each.scheme for each in everything if each.offers(Offer.THREADS)})
    chosen = catalog.select(everything, arguments.schemes or usual, [THREADED])
    table = threads.table(builder, chosen, counts)
    print(f"Milliseconds, as the median of {arguments.iterations} rounds.")
    print(f"{processor.name()}, {cores} cores; {builder.compiler.version}.\n")
    print(table)
