"""count TLS 1.3 handshakes a second under network delay, beside OpenSSL's own signatures"""

from argparse import ArgumentParser, Namespace

from mupq.base import processor
from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.building import host_library
from mupq.building.openssl import OpenSsl
from mupq.commands import options, output_options
from mupq.model.implementation import Implementation
from mupq.reporting import charts
from mupq.studies import tls, tls_report

DELAYS = [0, 2, 20, 120]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="default: those of level 1")
    add("--seconds", type=options.seconds, default=10, help="for each figure (default: 10)")
    meaning = "each way; may be repeated (default: 0, 2, 20 and 120)"
    options.add_number(parser, "--delay MS", 0, 2000, meaning, action="append")
    add("--relay", action="store_true", help="use the relay even where netem is permitted")
    output_options.add_file(parser, "--output", "FILE", "default: tls.svg", default="tls.svg")
    output_options.add_force(parser)
    options.add_jobs(parser)


def _offered(patterns: list[str], everything: list[Implementation]) -> list[Implementation]:
    usual = {glob for each in everything if each.family for glob in each.family.tls_benchmarked}
    chosen, offered = host_library.provided_sets(everything, patterns or sorted(usual)), []
    for each in chosen:
        if not (why_not := tls.why_not_offered(each)):
            offered.append(each)
        elif each.scheme in patterns or len(chosen) == 1:
            raise UsageError(why_not)
        else:
            options.remark(why_not)
    return offered


def run(arguments: Namespace) -> None:
    delays = sorted(set(arguments.delay or DELAYS))
    chosen = _offered(arguments.schemes, options.everything(arguments))
    chart = charts.claim(Outputs(arguments.force), arguments.output)
    openssl = OpenSsl.find((3, 5), "ML-KEM and ML-DSA need")
    built = host_library.build(chosen, ["provider", "handshakes"], arguments.jobs, openssl.prefix)
    bench = tls.Bench(openssl, built, not arguments.relay and tls.netem_is_permitted())
    runs = bench.run_all([each.scheme for each in chosen], arguments.seconds, delays)
    version = " ".join(bench.openssl_says("version").split()[:2])
    network = "netem" if bench.uses_netem else "a relay, which leaves out TCP's slow start"
    print(f"Full handshakes a second, over {arguments.seconds:g} s, with ML-KEM-512.")
    print(f"The delay is each way, by {network}.")
    print(f"{version}; {processor.name()}.\n")
    print(tls_report.table(runs, delays))
    tls_report.chart(chart, runs, delays, network)
