"""The options that several commands share, and the objects they stand for."""

import math
import os
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from mupq import catalog
from mupq.batch import Job, run_batch
from mupq.build import OPTIMISATIONS
from mupq.catalog import Implementation
from mupq.commands import platforms
from mupq.errors import UsageError
from mupq.journal import Journal
from mupq.rig import Rig

RESULTS = Path("benchmarks")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def seconds(text: str) -> float:
    if not (math.isfinite(value := float(text)) and 0 < value < 1e9):
        raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return value


def remark(line: str) -> None:
    print(line, file=sys.stderr)


def add_foreign(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="foreign",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="add the folders under DIR/crypto_sign/",
    )


def add_selection(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="names or globs (default: all)")
    add("--exclude", action="store_true", help="the names are the schemes to leave out")
    add("--impl", metavar="NAME", action="append", default=[], help="only this implementation")
    add("-p", "--platform", choices=platforms.PLATFORMS, default="virtual", help="default: virtual")
    add_foreign(parser)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**64 - 1),
        default=0,
        help="of the virtual board's RNG (default: 0)",
    )


def add_scratch(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scratch",
        metavar="BYTES",
        type=whole_number(0, 1 << 26),
        default=0,
        help="more stack that a signer may spend on recomputing less",
    )


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=whole_number(1, 1024),
        default=os.cpu_count() or 1,
        help="runs at once (default: all cores)",
    )


def add_building(parser: ArgumentParser) -> None:
    add_selection(parser)
    add = parser.add_argument
    add("-o", "--opt", choices=list(OPTIMISATIONS), default="speed", help="-O3 (default), -Os, -O0")
    add("-l", "--lto", action="store_true", help="optimise at link time")
    add("--no-aio", action="store_true", help="link the scheme from its archive")
    add("--sanitize", action="store_true", help="with -p host: use ASan and UBSan")
    add(
        "-i",
        "--iterations",
        type=whole_number(1, 10**6),
        default=1,
        help="rounds (default: 1; for bench -p host, 21)",
    )
    add(
        "--ram",
        metavar="KIB",
        type=whole_number(1, 1 << 16),
        help="for data and stack, on the virtual board (default: 112)",
    )
    parser.set_defaults(threads=None)
    add_scratch(parser)
    platforms.add_opencm3(parser)
    platforms.add_cables(parser)
    add_jobs(parser)


def add_running(parser: ArgumentParser) -> None:
    add_building(parser)
    add_seed(parser)
    add = parser.add_argument
    add(
        "--timeout",
        metavar="SECONDS",
        type=seconds,
        help="for each round or record (default: by the work on a real board, else 300)",
    )
    add(
        "--threads",
        metavar="N",
        type=whole_number(1, 1024),
        help="with -p host: build with OpenMP, and give each run that many threads",
    )
    add("--watch", action="store_true", help="copy the raw serial output to stderr")
    add("--resume", action="store_true", help="leave out what an earlier run finished")


@contextmanager
def open_catalog(arguments: Namespace) -> Iterator[list[Implementation]]:
    with tempfile.TemporaryDirectory(prefix="sigm4-") as workspace:
        yield catalog.discover(Path(workspace), arguments.foreign)


def chosen(arguments: Namespace, everything: list[Implementation]) -> list[Implementation]:
    named = catalog.select(everything, arguments.schemes, arguments.impl, arguments.exclude)
    usable = [each for each in named if arguments.platform == "host" or not each.is_host_only]
    if not usable:
        raise UsageError(f"{named[0].name} is for the host alone: use -p host")
    return usable


def run_checks(arguments: Namespace, rig: Rig, jobs: Sequence[Job], *facts: object) -> bool:
    """On a real board, notes each job that passes. `facts` are whatever else it depends on."""
    if not platforms.is_physical(arguments):
        return run_batch(jobs, arguments.jobs, arguments.schemes)
    journal = Journal(arguments.resume)
    setting = rig.builder.setting(jobs[0].implementation.tree)

    def unless_passed(job: Job) -> None:
        whose = job.implementation
        entry = arguments.platform, setting, str(whose), whose.source_digest(), job.step, facts
        if not journal.has(entry):
            job.work()
            journal.add(entry)

    noted = [replace(job, work=partial(unless_passed, job)) for job in jobs]
    passed = run_batch(noted, platforms.runs_at_once(arguments), arguments.schemes)
    if passed:
        journal.close()
    return passed
