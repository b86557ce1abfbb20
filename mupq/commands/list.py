"""list the implementations, their sizes, and whether each fits the platform"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from tabulate import tabulate

from mupq import report
from mupq.build import api_sizes
from mupq.catalog import Implementation
from mupq.commands import options
from mupq.commands.tables import stored_rows
from mupq.errors import Failure
from mupq.rows import Row

SAME_MEMORY = ["virtual", "stm32f4discovery"]
ROOMY = ["host", "mps2-an386", "nucleo-l4r5zi"]
LIMITS = {
    "": "yes",
    "key-in-ccm": "yes, with the public key in CCM",
    "no-keypair": "signs and verifies, with keys from the host",
    "verify-only": "only verifies",
}


def configure(parser: ArgumentParser) -> None:
    options.add_selection(parser)


def _fit(each: Implementation, platform: str, limit: str, rows: Sequence[Row]) -> str:
    """From the user's own results if they are current, else from the table that sigm4 ships."""
    if platform == "host":
        return "yes" if each.family or each.is_portable else "no: it has assembly"
    alike = SAME_MEMORY if platform in SAME_MEMORY else [platform]
    own = [
        row
        for row in rows
        if (row.scheme, row.label) == (each.scheme, each.name)
        and row.provenance.platform in alike
        and "another size" not in row.provenance.placement
    ]
    if skips := [row for row in own if row.kind == "skipped"]:
        return f"no: {skips[0].results[-1].reason}"
    is_shipped = alike is SAME_MEMORY and (each.base_scheme, each.name) in report.shipped_cycles()
    if not is_shipped and all(row.kind == "size" for row in own):
        return "not measured"
    return LIMITS[limit]


def run(arguments: Namespace) -> bool:
    with options.open_catalog(arguments) as catalog:
        chosen, rows = options.chosen(arguments, catalog), stored_rows(catalog)
        is_roomy = arguments.platform in ROOMY
        body: list[list[object]] = []
        cells: list[object]
        for each in chosen:
            try:
                cells = [
                    *api_sizes(each),
                    _fit(each, arguments.platform, "" if is_roomy else each.on_the_board, rows),
                ]
            except Failure as failure:
                cells = [None, None, None, f"no: {failure}"]
            body.append([each.scheme, each.name, *cells])
    header = [*report.KEY, "Public key", "Secret key", "Signature", f"Fits {arguments.platform}"]
    print(tabulate(body, header, intfmt=","))
    if variants := {x.scheme.removeprefix(x.base_scheme) for x in chosen} - {""}:
        endings = " and ".join(sorted(variants))
        print(f"\nThe variants that end in {endings} do not interoperate with their base sets.")
    return True
