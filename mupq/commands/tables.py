"""print the tables of the results in benchmarks/"""

from argparse import ArgumentParser, Namespace

from mupq.base.errors import Failure
from mupq.base.names import matching
from mupq.commands import options
from mupq.reporting import latex, report, result_files, speed_ups
from mupq.reporting.rows import left_out, rows_today

FORMATS = {
    "md": report.markdown,
    "csv": report.comma_separated,
    "text": report.summary,
    "latex": latex.tables,
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "format", nargs="?", choices=list(FORMATS), default="md", help="default: md"
    )
    parser.add_argument(
        "schemes", nargs="*", metavar="SCHEME", help="names or globs (default: all)"
    )
    parser.add_argument(
        "--statistics",
        action="store_true",
        help="add the median, standard deviation, percentiles and confidence interval",
    )
    parser.add_argument(
        "--baseline", metavar="IMPL", help="add each row's speed-up over that implementation"
    )
    options.add_foreign(parser)


def run(arguments: Namespace) -> None:
    results = result_files.load(options.RESULTS)
    rows = rows_today(results, options.everything(arguments))
    if not rows:
        raise Failure(f"there are no results in {options.RESULTS}/: run `sigm4 bench` first")
    wanted = matching("scheme", arguments.schemes or ["*"], {row.scheme for row in rows})
    rows = [row for row in rows if row.scheme in wanted]
    if arguments.baseline is not None:
        rows = speed_ups.with_baselines(rows, arguments.baseline)
        options.remark(*speed_ups.without_baseline(rows, arguments.baseline))
    print(FORMATS[arguments.format](rows, arguments.statistics), end="")
    options.remark(*left_out((result for result in results if result.scheme in wanted), rows))
    options.remark(*report.omissions(rows, is_summary=arguments.format == "text"))
