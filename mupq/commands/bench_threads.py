"""time a scheme on the host against the number of threads"""

import os
from argparse import ArgumentParser, Namespace
from statistics import median

from tabulate import tabulate
from tqdm import tqdm

from mupq import catalog, processor
from mupq.boards.link import Host
from mupq.build import Builder
from mupq.commands import options
from mupq.protocol import read_figures
from mupq.report import SIGNATURE_COLUMNS
from mupq.results import LABELS
from mupq.rig import Rig

THREADED = "avx2"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", default=["qruov-*"], help="default: all of QR-UOV")
    add(
        "--threads",
        metavar="N",
        type=options.whole_number(1, 1024),
        action="append",
        help="may be repeated (default: 1, 2, 4, ... and all cores)",
    )
    add(
        "-i",
        "--iterations",
        type=options.whole_number(1, 10**6),
        default=15,
        help="rounds to take the median of (default: 15)",
    )
    parser.set_defaults(foreign=[])


def run(arguments: Namespace) -> bool:
    cores = len(os.sched_getaffinity(0))
    counts = sorted(set(arguments.threads or [cores, *(2**x for x in range(cores.bit_length()))]))
    builder, rows = Builder("host", openmp=True, iterations=arguments.iterations), []
    with options.open_catalog(arguments) as everything:
        chosen = catalog.select(everything, arguments.schemes, [THREADED])
        compiler = builder.setting(chosen[0].tree).compiler
        for each in tqdm(chosen, unit="set", leave=False, disable=None):
            times = []
            for threads in counts:
                with Rig(builder, Host(threads)).run(each, "speed") as firmware:
                    rounds = read_figures(firmware, LABELS["speed"], arguments.iterations)
                times.append([median(x[label] for x in rounds) / 1e6 for label in LABELS["speed"]])
            for title, (alone, *more) in zip(
                SIGNATURE_COLUMNS, zip(*times, strict=True), strict=True
            ):
                cells = [f"{time:.2f} ({alone / time:.2f}x)" for time in more]
                rows.append([each.scheme, title.lower(), f"{alone:.2f}", *cells])
    print(f"Milliseconds, as the median of {arguments.iterations} rounds.")
    print(f"{processor.name()}, {cores} cores; {compiler}.\n")
    header = ["set", "operation", *(f"{count} thread{'s' * (count > 1)}" for count in counts)]
    alignment = ["left", "left", *["right"] * len(counts)]
    print(tabulate(rows, header, "pipe", disable_numparse=True, colalign=alignment))
    return True
