"""list the implementations, their sizes, and whether each fits the platform"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from tabulate import tabulate

from mupq.base.errors import Failure
from mupq.building.sizes import api_sizes
from mupq.commands import options
from mupq.model.implementation import Implementation
from mupq.model.platforms import Platform
from mupq.reporting import listing, result_files
from mupq.reporting.rows import KEY, Row, rows_today


def configure(parser: ArgumentParser) -> None:
    options.add_selection(parser)


def _line(each: Implementation, platform: Platform, rows: Sequence[Row]) -> list[object]:
    try:
        return [each.scheme, each.name, *api_sizes(each), listing.fit(each, platform, rows)]
    except Failure as failure:
        return [each.scheme, each.name, *(None for _ in each.primitive.sizes), f"no: {failure}"]


def run(arguments: Namespace) -> None:
    platform, tables = arguments.platform, []
    chosen = options.chosen(arguments)
    rows = rows_today(result_files.load(options.RESULTS), options.everything(arguments))
    for primitive in dict.fromkeys(each.primitive for each in chosen):
        body = [_line(each, platform, rows) for each in chosen if each.primitive == primitive]
        header = [*KEY, *(name for name, _ in primitive.sizes), f"Fits {platform.name}"]
        tables.append(tabulate(body, header, intfmt=","))
    print(*tables, sep="\n\n")
    if variants := {x.scheme.removeprefix(x.base_scheme) for x in chosen} - {""}:
        endings = " and ".join(sorted(variants))
        print(f"\nThe variants that end in {endings} do not interoperate with their base sets.")
