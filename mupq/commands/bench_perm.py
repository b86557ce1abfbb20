"""time the permutation library's methods side by side, as tables and a chart"""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq import perm_bench, perm_config, perm_report, processor
from mupq.batch import in_parallel
from mupq.build import Builder
from mupq.commands import options, platforms
from mupq.files import write_whole
from mupq.protocol import Run
from mupq.rig import PATIENT_SECONDS
from mupq.tree import Tree

LONGEST_CODED = 255


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "lengths",
        nargs="*",
        metavar="N",
        type=options.whole_number(2, perm_config.LONGEST),
        help="default: 32, 64, ..., 4096 and PERK's six",
    )
    add(
        "-p",
        "--platform",
        choices=["virtual", "host", *platforms.OPENOCD_BOARDS],
        default="virtual",
        help="default: virtual",
    )
    add(
        "--output",
        metavar="DIR",
        type=Path,
        default=Path(),
        help="for perm-<platform>.csv and .svg (default: here)",
    )
    options.add_jobs(parser)
    platforms.add_opencm3(parser)
    platforms.add_cables(parser)
    parser.set_defaults(seed=0, ram=None, threads=None)


def run(arguments: Namespace) -> bool:
    lengths = sorted(set(arguments.lengths or perm_bench.SURVEY_LENGTHS + perm_bench.PERK_LENGTHS))
    builder = Builder(arguments.platform, opencm3=platforms.opencm3(arguments))
    board = platforms.board(arguments)
    if builder.for_host:
        place, unit = processor.name(), "nanoseconds"
        kinds = ["avx2", "portable"] if processor.has_avx2() else ["portable"]
    else:
        place, kinds = f"the {arguments.platform} platform", ["m4", "portable"]
        unit = "cycles" if platforms.is_physical(arguments) else "modelled cycles"
    arguments.output.mkdir(parents=True, exist_ok=True)
    cases = [(length, kernels) for length in lengths for kernels in kinds]

    def build(case: tuple[int, str]) -> Path:
        codes = "#define PERM_BENCH_CODES\n" if case[0] <= LONGEST_CODED else ""
        return perm_bench.build(builder, tree, perm_bench.BENCHMARK, *case, codes)

    def measure(case: tuple[int, str], program: Path) -> list[perm_bench.Timing]:
        with board.start(program) as link:
            return list(perm_bench.timings(next(Run(link, PATIENT_SECONDS).rounds(0)), *case))

    with tempfile.TemporaryDirectory(prefix="sigm4-") as workspace:
        tree = Tree(Path(workspace))
        setting = builder.setting(tree)
        for kernels in kinds:
            host = "avx2-support" if kernels == "avx2" else "host-support"
            builder.make(tree, "ROOTS=", host if builder.for_host else "support")
        programs = in_parallel(build, arguments.jobs, "build", cases)
        at_once = arguments.jobs if arguments.platform == "virtual" else 1
        found = in_parallel(measure, at_once, "run", cases, programs)
    timings = [timing for each in found for timing in each]
    stem = arguments.output / f"perm-{arguments.platform}"
    write_whole(stem.with_suffix(".csv"), perm_report.comma_separated(timings, unit).encode())
    perm_report.chart(stem.with_suffix(".svg"), timings, unit)
    print(perm_report.markdown(timings, f"on {place}, with {setting.compiler}", unit), end="")
    print(f"Also written: {stem}.csv and {stem}.svg", file=sys.stderr)
    return True
