"""The options that name one routine of a linked program, in place of schemes."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from mupq.base.elf import Program
from mupq.base.errors import UsageError
from mupq.commands import options
from mupq.model.build_options import BuildOptions
from mupq.virtual.routine import MOST_BUFFER_BYTES, Argument, Routine

MOST_ARGUMENTS = 16


def argument(text: str) -> Argument:
    form = re.fullmatch(r"(?:(secret|public)([:=]))?(0x[0-9a-fA-F]{1,8}|[0-9]{1,10})", text)
    if form:
        number, is_buffer = int(form[3], 16 if "x" in form[3] else 10), form[2] == ":"
        if (1 <= number <= MOST_BUFFER_BYTES) if is_buffer else number < 2**32:
            return Argument(form[1] == "secret", is_buffer, number)
    raise ArgumentTypeError(
        f"{text!r} is none of N, secret=N, secret:BYTES, public:BYTES, with N below 2^32 and "
        f"BYTES from 1 to {MOST_BUFFER_BYTES}"
    )


def add_routine(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--elf", metavar="FILE", type=Path, help="in place of schemes: a linked Thumb program")
    add("--routine", metavar="NAME", help="the one of --elf to call")
    add(
        "--argument",
        type=argument,
        action="append",
        default=[],
        help="its next: N, secret=N, or secret:BYTES or public:BYTES for a pointer to random bytes",
    )


def refuse_a_build(arguments: Namespace, takes_ram: bool = False) -> None:
    build = options.build_options(arguments)
    plain = BuildOptions(build.platform, opencm3=build.opencm3, on_fast_clock=build.on_fast_clock)
    if (
        build != replace(plain, other_ram_kib=build.other_ram_kib if takes_ram else None)
        or not build.platform.is_modelled
        or any((arguments.impl, arguments.foreign, arguments.exclude, arguments.opencm3))
    ):
        raise UsageError("--elf is built already, so it takes no options for a build")


def routine(arguments: Namespace) -> Routine | None:
    """Beside the options of add_building, and a seed and a timeout."""
    if not (arguments.elf or arguments.routine):
        if arguments.argument:
            raise UsageError("--argument needs --elf and --routine")
        return None
    if arguments.schemes or not (arguments.elf and arguments.routine):
        raise UsageError("--elf and --routine go together, and with no scheme")
    refuse_a_build(arguments)
    if len(arguments.argument) > MOST_ARGUMENTS:
        raise UsageError(f"give up to {MOST_ARGUMENTS} of --argument")
    program = Program(arguments.elf)
    return Routine(
        program, arguments.routine, arguments.argument, arguments.seed, arguments.timeout
    )
