"""draw cycles against stack beside the peers', or against scratch"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.names import matching
from mupq.base.outputs import Outputs
from mupq.commands import options, output_options
from mupq.reporting import charts, peers, series
from mupq.reporting.figures import read_figures

MOST_SCHEMES = 40


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="names or globs (default: all with results)")
    add(
        "--results",
        metavar="PATH",
        type=Path,
        default=options.RESULTS,
        help="a folder of results or a CSV table (default: benchmarks)",
    )
    add("--against", choices=["stack", "scratch"], default="stack", help="default: stack")
    add("-p", "--platform", metavar="NAME", help="default: the results' only one, or else virtual")
    meaning = "SVG, PDF or PNG, by its name (default: chart.svg)"
    output_options.add_file(parser, "--output", "FILE", meaning, default="chart.svg")
    output_options.add_file(parser, "--table", "FILE.md", "also write every set beside its peer")
    output_options.add_force(parser)


def _platform(wanted: str | None, measured: set[str]) -> str:
    platform = wanted or (min(measured) if len(measured) == 1 else peers.PEERS_PLATFORM)
    if platform not in measured:
        raise UsageError(
            f"choose one of the results' platforms with -p: {', '.join(sorted(measured))}"
        )
    return platform


def run(arguments: Namespace) -> None:
    if arguments.table and arguments.against != "stack":
        raise UsageError("--table needs --against stack")
    outputs = Outputs(arguments.force, [arguments.results])
    chart = charts.claim(outputs, arguments.output)
    table = arguments.table and outputs.claim(arguments.table, peers.TABLE)
    everything = read_figures(arguments.results)
    platform = _platform(arguments.platform, {x.setting.platform for x in everything})
    if table and platform != peers.PEERS_PLATFORM:
        raise UsageError(f"--table needs results of {peers.PEERS_PLATFORM}, as the peers' are")
    figures = [x for x in everything if x.setting.platform == platform]
    if any(x.setting.is_prepared for x in figures):
        options.remark("Figures with --prepared are left out, since no peer has prepared keys")
        figures = [x for x in figures if not x.setting.is_prepared]
    measured = {figure.scheme for figure in figures if figure.has_number}
    schemes = sorted(matching("scheme", arguments.schemes or ["*"], measured))
    if len(schemes) > MOST_SCHEMES:
        raise UsageError(f"name at most {MOST_SCHEMES} schemes")
    if arguments.against == "scratch":
        charts.against_scratch(chart, series.by_scratch(figures, schemes), platform)
    else:
        points = series.by_stack(figures, schemes, platform)
        charts.against_stack(chart, schemes, points, platform)
        if any(x.setting.scratch and x.scheme in schemes for x in figures):
            options.remark("Figures with --scratch are left out; --against scratch draws them")
        if table:
            table.write(peers.markdown(points).encode())
    if any(x.measure.fast_mhz and x.scheme in schemes for x in figures):
        options.remark("Charts are of the benchmark clock, so the fast clock's cycles are left out")
    if any(x.setting.platform != platform for x in everything):
        options.remark(f"The chart is of {platform}, so other platforms' figures are left out")
    output_options.announce(chart)
