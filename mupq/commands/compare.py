"""set two trees of results, or CSV tables, side by side, and fail on a regression"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from mupq.base.errors import Failure
from mupq.commands import options
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures


def percentage(text: str) -> float:
    if not 0 <= (value := float(text.removesuffix("%"))) < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a percentage of 0 or more")
    return value


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", type=Path, help="a benchmarks/ folder or a CSV table")
    add("new", metavar="NEW", type=Path, help="likewise")
    add(
        "--threshold",
        metavar="PERCENT",
        type=percentage,
        default=1,
        help="the growth that is still no regression (default: 1)",
    )
    add("--complete", action="store_true", help="also fail if NEW lacks a figure that OLD has")
    add("--across-platforms", action="store_true", help="compare even if the platforms differ")


def run(arguments: Namespace) -> None:
    old, new = (read_figures(path, must_be_whole=True) for path in (arguments.old, arguments.new))
    comparison = Comparison(old, new, arguments.threshold, arguments.across_platforms)
    print(comparison.table())
    options.remark(*comparison.remarks(arguments.complete))
    if regressions := comparison.regressions():
        share = f"{regressions} of {len(comparison.pairs)} figures"
        raise Failure(f"{share} are more than {arguments.threshold:g} % worse")
    if arguments.complete and comparison.lacking:
        raise Failure(f"NEW lacks figures of {len(comparison.lacking)} implementations")
    options.remark(comparison.extent())
