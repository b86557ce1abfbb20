"""count TLS 1.3 handshakes a second under network delay, beside OpenSSL's own signatures"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabulate import tabulate
from tqdm import tqdm

from mupq import catalog, charts, host_library, processor, tls
from mupq.commands import options
from mupq.errors import UsageError

LEVEL_1 = ["cross-*-1-*", "perk-128-*-[35]", "qruov-1-*"]
DELAYS = [0, 2, 20, 120]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", default=LEVEL_1, help="default: those of level 1")
    add("--seconds", type=options.seconds, default=10, help="for each figure (default: 10)")
    add(
        "--delay",
        metavar="MS",
        type=options.whole_number(0, 2000),
        action="append",
        help="each way; may be repeated (default: 0, 2, 20 and 120)",
    )
    add("--relay", action="store_true", help="use the relay even where netem is permitted")
    add("--output", metavar="FILE", type=Path, default="tls.svg", help="default: tls.svg")
    options.add_jobs(parser)
    parser.set_defaults(foreign=[])


def _schemes(arguments: Namespace) -> list[str]:
    with options.open_catalog(arguments) as everything:
        names = [each.scheme for each in catalog.select(everything, arguments.schemes, ["ref"])]
    if tls.TOO_LONG in arguments.schemes or names == [tls.TOO_LONG]:
        raise UsageError(tls.WHY_TOO_LONG)
    if tls.TOO_LONG in names:
        options.remark(tls.WHY_TOO_LONG)
        names.remove(tls.TOO_LONG)
    return names


def run(arguments: Namespace) -> bool:
    schemes, delays = _schemes(arguments), sorted(set(arguments.delay or DELAYS))
    if not arguments.output.parent.is_dir():
        raise UsageError(f"there is no folder {arguments.output.parent} for the chart")
    openssl = host_library.OpenSsl.find((3, 5), "ML-KEM and ML-DSA need")
    uses_netem = not arguments.relay and tls.netem_is_permitted()
    with host_library.built(schemes, ["provider", "handshakes"], arguments.jobs, openssl) as tree:
        bench = tls.Bench(openssl, tree, uses_netem)
        results = {}
        for name in tqdm([*tls.OPENSSL_OWN, *schemes], unit="scheme", leave=False, disable=None):
            chain = bench.issue_chain(name)
            results[name] = [bench.run(chain, arguments.seconds, delay) for delay in delays]
        version = " ".join(bench.openssl_says("version").split()[:2])
    rates = {name: [x.per_second for x in runs] for name, runs in results.items()}
    order = sorted(rates, key=lambda name: -rates[name][0])
    rows = [
        [
            name,
            *(f"{x:,.{2 if x < 10 else 1}f}" for x in rates[name]),
            *(f"{x:,}" for x in results[name][0].bytes_sent),
        ]
        for name in order
    ]
    network = "netem" if uses_netem else "a relay, which leaves out TCP's slow start"
    print(f"Full handshakes a second, over {arguments.seconds:g} s, with ML-KEM-512.")
    print(f"The delay is each way, by {network}.")
    print(f"{version}; {processor.name()}.\n")
    header = [
        "signatures",
        *(f"{delay} ms" for delay in delays),
        "client's bytes",
        "server's bytes",
    ]
    alignment = ["left", *["right"] * (len(header) - 1)]
    print(tabulate(rows, header, "pipe", disable_numparse=True, colalign=alignment))
    charts.handshakes(arguments.output, {name: rates[name] for name in order}, delays, network)
    return True
