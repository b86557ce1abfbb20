"""print the tables of the results in benchmarks/"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from mupq import report, results
from mupq.catalog import Implementation
from mupq.commands import options
from mupq.errors import Failure
from mupq.rows import Row, rows_of

FORMATS = {"md": report.markdown, "csv": report.comma_separated, "text": report.summary}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "format", nargs="?", choices=list(FORMATS), default="md", help="default: md"
    )
    options.add_foreign(parser)


def stored_rows(catalog: Sequence[Implementation]) -> list[Row]:
    stored, complaints = results.load(options.RESULTS)
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    measured = {(result.scheme, result.implementation) for result in stored}
    digests = {key: x.source_digest() for x in catalog if (key := (x.scheme, x.name)) in measured}
    return rows_of(stored, digests)


def run(arguments: Namespace) -> bool:
    with options.open_catalog(arguments) as catalog:
        rows = stored_rows(catalog)
    if not rows:
        raise Failure(f"there are no results in {options.RESULTS}/: run `sigm4 bench` first")
    print(FORMATS[arguments.format](rows), end="")
    return True
