"""time the permutation library's methods side by side, as tables and a chart"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base import processor
from mupq.base.outputs import Outputs
from mupq.building.builder import Builder
from mupq.commands import board_options, options, output_options
from mupq.model.build_options import BuildOptions
from mupq.reporting.charts import CHART
from mupq.running import connection
from mupq.studies import perm_bench, perm_codes, perm_report


def configure(parser: ArgumentParser) -> None:
    meaning = "default: 32, 64, ..., 4096 and PERK's six"
    options.add_number(parser, "lengths N", 2, perm_codes.LONGEST, meaning, nargs="*")
    board_options.add_platform(parser, lambda each: each.has_cycles or each.is_host)
    output_options.add_folder(parser, "perm-<platform>.csv and .svg")
    output_options.add_force(parser)
    options.add_jobs(parser)
    board_options.add_opencm3(parser)
    board_options.add_cables(parser)


def run(arguments: Namespace) -> None:
    lengths = sorted(set(arguments.lengths or perm_bench.SURVEY_LENGTHS + perm_bench.PERK_LENGTHS))
    builder = Builder(BuildOptions(arguments.platform, opencm3=board_options.opencm3(arguments)))
    board = connection.board(builder.options, board_options.cables(arguments))
    platform = connection.recorded_as(arguments.platform, board)
    place = f"the {platform.name} platform"
    unit = "modelled cycles" if platform.is_modelled else "cycles"
    if platform.is_host:
        place, unit = processor.name(), "nanoseconds"
    arguments.output.mkdir(parents=True, exist_ok=True)
    outputs, stem = Outputs(arguments.force), arguments.output / f"perm-{platform.name}"
    table = outputs.claim(Path(f"{stem}.csv"), perm_report.TIMINGS)
    chart = outputs.claim(Path(f"{stem}.svg"), CHART)
    timings = perm_bench.measure(
        builder, board, options.everything(arguments)[0].tree, lengths, arguments.jobs
    )
    table.write(perm_report.comma_separated(timings, unit).encode())
    perm_report.chart(chart, timings, unit)
    print(
        perm_report.markdown(timings, f"on {place}, with {builder.compiler.version}", unit), end=""
    )
    options.remark(f"Also written: {table} and {chart}")
