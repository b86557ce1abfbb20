"""The options that several commands share, and the records that they stand for."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mupq.base import parallel
from mupq.base.errors import UsageError
from mupq.base.installation import ROOT, SOURCE_FOLDERS
from mupq.building import catalog, toolchains
from mupq.building.builder import Builder
from mupq.building.tree import PQM4_PLACES
from mupq.commands import board_options, worker_options
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.families import Offer
from mupq.model.implementation import Implementation
from mupq.model.platforms import DEFAULT, platforms
from mupq.model.primitives import PRIMITIVES
from mupq.reporting.figures import shipped_cycles
from mupq.running import connection, deadlines
from mupq.running.batch import Batch
from mupq.running.runner import Runner

RESULTS = Path("benchmarks")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if least <= (value := int(text, 10 if text.isdecimal() else 0)) <= most:
                return value
        raise ArgumentTypeError(f"{text[:40]!r} is not a whole number from {least} to {most}")

    return parse


def add_number(
    parser: _ActionsContainer, usage: str, least: int, most: int, meaning: str, **more: Any
) -> None:
    """`usage` is the option's names and then its value's, as in "-j --jobs N"."""
    *names, value = usage.split()
    meaning += f" (default: {more['default']})" if "default" in more else ""
    parser.add_argument(*names, metavar=value, type=whole_number(least, most), help=meaning, **more)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1e9:
            return float(text)
    raise ArgumentTypeError(f"{text[:40]!r} is not a positive number of seconds below 10^9")


def remark(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def add_foreign(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="foreign",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="add the folders under DIR/crypto_sign/ and DIR/crypto_kem/, or a pqm4 checkout",
    )


def add_selection(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="names or globs (default: all)")
    add("--exclude", action="store_true", help="the names are the schemes to leave out")
    add("--impl", metavar="NAME", action="append", default=[], help="only this implementation")
    board_options.add_platform(parser)
    add_foreign(parser)


def add_seed(parser: ArgumentParser) -> None:
    add_number(parser, "--seed N", 0, 2**64 - 1, "of the virtual board's RNG", default=0)


def add_scratch(parser: ArgumentParser) -> None:
    meaning = "more stack that a signer may spend on recomputing less"
    add_number(parser, "--scratch BYTES", 0, 1 << 26, meaning, default=0)


def add_hardened(parser: ArgumentParser) -> None:
    meaning = "sign and verify twice, so that no single glitch gives a wrong result"
    parser.add_argument("--hardened", action="store_true", help=meaning)


def add_prepared(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--prepared", action="store_true", help=meaning)


def add_jobs(parser: ArgumentParser) -> None:
    add_number(parser, "-j --jobs N", 1, 1024, "runs at once", default=parallel.CORES)


def add_iterations(parser: ArgumentParser, meaning: str, **more: Any) -> None:
    add_number(parser, "-i --iterations N", 1, 10**6, meaning, **more)


def add_timeout(parser: ArgumentParser, meaning: str, default: float | None = None) -> None:
    parser.add_argument("--timeout", metavar="SECONDS", type=seconds, default=default, help=meaning)


def add_ram(parser: ArgumentParser, meaning: str) -> None:
    add_number(parser, "--ram KIB", 1, 1 << 16, meaning)


def add_building(parser: ArgumentParser) -> None:
    add_selection(parser)
    add = parser.add_argument
    levels = [level.value for level in Optimisation]
    add("-o", "--opt", choices=levels, default="speed", help="-O3 (default), -Os, -O0")
    add("-l", "--lto", action="store_true", help="optimise at link time")
    add("--no-aio", action="store_true", help="link the scheme from its archive")
    add(
        "--pqm4-common",
        action="store_true",
        help="build the folders of --from with that checkout's hash functions and ciphers",
    )
    add("--sanitize", action="store_true", help="with -p host: use ASan and UBSan")
    add_iterations(parser, "rounds (default: 1; for test, 15; for bench -p host, 21)")
    usual_kib = platforms()[DEFAULT].ram_kib
    add_ram(parser, f"for data and stack, on the virtual board (default: {usual_kib})")
    add_scratch(parser)
    add_hardened(parser)
    add_prepared(parser, "sign and verify with a prepared key")
    board_options.add_opencm3(parser)
    board_options.add_cables(parser)
    add_jobs(parser)
    parser.set_defaults(clock=None)  # for the commands that count no cycles


def add_clock(parser: ArgumentParser) -> None:
    usual = platforms()[DEFAULT]
    meaning = "at which cycles are counted: the board's benchmark clock (default), or its fast one"
    meaning += f", with wait states; on the {usual.chip}, {usual.benchmark_mhz} or {usual.fast_mhz}"
    add_number(parser, "--clock MHZ", 1, 10**4, meaning)


def add_running(parser: ArgumentParser) -> None:
    add_building(parser)
    add_seed(parser)
    add = parser.add_argument
    add_timeout(parser, "for each round or record (default: by the work on a real board, else 300)")
    meaning = "with -p host: build with OpenMP, and give each run that many threads"
    add_number(parser, "--threads N", 1, 1024, meaning)
    add("--watch", action="store_true", help="copy the raw serial output to stderr")
    worker_options.add_workers(parser)


def everything(arguments: Namespace) -> list[Implementation]:
    """The catalog, with the folders of --from. What is built in it lasts until the command ends."""
    if "catalog" not in arguments:
        opened = catalog.opened(getattr(arguments, "foreign", ()))
        arguments.catalog = arguments.until_the_end.enter_context(opened)
    return list(arguments.catalog)


def chosen(arguments: Namespace) -> list[Implementation]:
    """By the options of add_selection."""
    if arguments.exclude and not arguments.schemes:
        remark("--exclude names no scheme, so all run")
    named = catalog.select(
        everything(arguments), arguments.schemes, arguments.impl, arguments.exclude
    )
    return catalog.runnable_on(arguments.platform, named)


def remark_on_scratch(scratch: int, implementations: Sequence[Implementation]) -> None:
    unmoved = {x.family.name for x in implementations if x.family and not x.offers(Offer.SCRATCH)}
    if scratch and unmoved:
        remark(f"--scratch changes nothing in {' and '.join(sorted(unmoved))}")


def check_abilities(arguments: Namespace, chosen: Sequence[Implementation]) -> None:
    if arguments.hardened and (others := [x for x in chosen if not x.can_be_hardened]):
        raise UsageError(f"--hardened: {others[0]} is not built on the calls of common/pieces")
    if arguments.prepared and (others := [x for x in chosen if not x.offers(Offer.PREPARED)]):
        raise UsageError(f"--prepared: {others[0]} has no prepared keys")


def chosen_to_build(arguments: Namespace) -> list[Implementation]:
    """By those of add_building."""
    found = chosen(arguments)
    remark_on_scratch(arguments.scratch, found)
    check_abilities(arguments, found)
    arguments.cables = board_options.cables(arguments)
    return found


def native_ones(arguments: Namespace, found: list[Implementation]) -> list[Implementation]:
    """Unless they are asked for, the host leaves out those whose kernels it cannot run."""
    is_choosy = arguments.platform.is_host and not arguments.impl
    return [each for each in found if not (is_choosy and each.has_twins)]


def build_options(arguments: Namespace, usual_iterations: int = 1) -> BuildOptions:
    """From those of add_building and add_clock."""
    platform = arguments.platform
    if arguments.sanitize and not platform.is_host:
        raise UsageError("--sanitize needs -p host")
    if arguments.ram and not platform.is_modelled:
        raise UsageError(f"--ram needs -p {DEFAULT}")
    if arguments.pqm4_common and (platform.is_host or not arguments.foreign):
        raise UsageError("--pqm4-common needs --from with a checkout of pqm4, and a board")
    if arguments.no_aio and platform.is_host:  # a flag of pqm4's, so it is no error
        remark("--no-aio changes nothing on the host")
    return BuildOptions(
        platform=platform,
        optimisation=Optimisation(arguments.opt),
        lto=arguments.lto,
        all_in_one=not arguments.no_aio,
        iterations=arguments.iterations or usual_iterations,
        scratch=arguments.scratch,
        hardened=arguments.hardened,
        prepared=arguments.prepared,
        other_ram_kib=arguments.ram,
        opencm3=board_options.opencm3(arguments),
        sanitize=arguments.sanitize,
        pqm4_common=arguments.pqm4_common,
    ).at_clock(arguments.clock, "--clock")


def why_cycles_mean_nothing(build: BuildOptions) -> str:
    platform, cpu = build.platform, toolchains.cpu_of(build)
    if not platform.has_cycles:
        return f"the cycles of {platform.name} mean nothing"
    if cpu.partition("+")[0] != platform.cpu:
        return f"the cycles of {platform.name} are a {platform.cpu}'s, and say nothing of a {cpu}"
    return ""


def runner(arguments: Namespace, build: BuildOptions) -> Runner:
    """From those of add_running, once `chosen_to_build` has read them."""
    build = replace(build, openmp=bool(arguments.threads))
    if arguments.threads and not build.platform.is_host:
        raise UsageError("--threads needs -p host")
    if arguments.seed and not build.platform.is_modelled:
        raise UsageError(f"--seed needs -p {DEFAULT}")
    known_cycles = shipped_cycles() if build.platform.is_physical else {}
    deadline = partial(deadlines.deadline, build, arguments.timeout, known_cycles)
    builder = Builder(build)
    board = connection.board(build, arguments.cables, arguments.seed, arguments.threads)
    runner = Runner(builder, board, deadline, arguments.watch, worker_options.workers(arguments))
    if runner.platform != build.platform:
        remark(f"The board is a virtual one, so all counts as of -p {runner.platform.name}")
    return runner


def batch(arguments: Namespace) -> Batch:
    """For tasks that run on the platform, once their jobs have been dealt."""
    worker_options.refuse_an_empty_shard(arguments.shard)
    return Batch(worker_options.at_once(arguments), arguments.schemes)


def source_folders(arguments: Namespace) -> list[Path]:
    """The inputs of a build."""
    foreign = [
        folder / x / name
        for folder in arguments.foreign
        for x in PQM4_PLACES
        for name in PRIMITIVES
    ]
    return [*foreign, *(ROOT / name for name in SOURCE_FOLDERS)]
