"""check that secrets decide no timing and are wiped, on the compiled code"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from mupq import processes, valgrind
from mupq.batch import Job, run_batch
from mupq.build import Builder
from mupq.catalog import Implementation
from mupq.commands import options, platforms
from mupq.errors import Failure, UsageError
from mupq.rig import AMPLE_RAM_KIB
from mupq.virtual import secrets
from mupq.virtual.image import Program

MAY_INDEX_THE_STACK = ["m4", "m4stack"]
MOST_ARGUMENTS = 16


def argument(text: str) -> secrets.Argument:
    form = re.fullmatch(r"(?:(secret|public)([:=]))?(0x[0-9a-fA-F]{1,8}|[0-9]{1,10})", text)
    if form:
        number, is_buffer = int(form[3], 16 if "x" in form[3] else 10), form[2] == ":"
        if (1 <= number <= secrets.MOST_BUFFER_BYTES) if is_buffer else number < 2**32:
            return secrets.Argument(form[1] == "secret", is_buffer, number)
    raise ArgumentTypeError(f"{text!r} is none of N, secret=N, secret:BYTES, public:BYTES")


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_seed(parser)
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
    add(
        "--addresses",
        choices=["none", "stack"],
        help="what a secret may index (default: the stack in m4 and m4stack, else nothing)",
    )
    add("--timeout", metavar="SECONDS", type=options.seconds, default=3600, help="default: 3600")


def _judge(name: object, findings: Sequence[str]) -> None:
    for finding in findings:
        tqdm.write(f"{name}: {finding}")
    if findings:
        raise Failure(f"{len(findings)} finding{'s' * (len(findings) > 1)}")


def _check_routine(arguments: Namespace) -> bool:
    if arguments.schemes or not (arguments.elf and arguments.routine):
        raise UsageError("--elf and --routine go together, and with no scheme")
    if not any(x.is_secret for x in arguments.argument) or len(arguments.argument) > MOST_ARGUMENTS:
        raise UsageError(f"give up to {MOST_ARGUMENTS} of --argument, at least one of them secret")
    trace = secrets.trace(
        *(Program(arguments.elf), arguments.routine, arguments.argument),
        may_index_the_stack=arguments.addresses == "stack",
        seed=arguments.seed,
        seconds=arguments.timeout,
    )
    _judge(arguments.routine, trace.findings)
    print(f"{arguments.routine}: nothing found in {trace.instructions:,} instructions")
    return True


def _check(arguments: Namespace, builder: Builder, each: Implementation) -> None:
    program = builder.program(each, "secrets")
    if builder.for_host:
        _judge(each, valgrind.findings(program, seconds=arguments.timeout))
        return
    usual = "stack" if Path(each.path).name in MAY_INDEX_THE_STACK else "none"
    may_index = (arguments.addresses or usual) == "stack"
    trace = secrets.trace(
        Program(program), "main", may_index_the_stack=may_index, seconds=arguments.timeout
    )
    _judge(each, trace.findings)
    if trace.result != 0:
        raise Failure("key generation or signing failed")
    if trace.on_secrets == 0:
        raise Failure("nothing was computed from randombytes, so no secret could be followed")
    tqdm.write(f"{each}: {trace.instructions:,} instructions, {trace.on_secrets:,} on secrets")


def run(arguments: Namespace) -> bool:
    if arguments.elf or arguments.routine:
        return _check_routine(arguments)
    if arguments.platform not in ("virtual", "host") or arguments.sanitize:
        raise UsageError("secrets are followed on the virtual board, or by valgrind on the host")
    if not arguments.schemes:
        raise UsageError("name a scheme to check, or give --elf")
    builder = replace(platforms.builder(arguments), iterations=arguments.seed)
    if builder.for_host:
        processes.require("valgrind", "valgrind")
        builder.valgrind = True
    else:
        builder.ram_kib = AMPLE_RAM_KIB
    with options.open_catalog(arguments) as catalog:
        chosen = options.chosen(arguments, catalog)
        if builder.for_host and not arguments.impl:  # the Cortex-M4's profiles are not for hosts
            chosen = [each for each in chosen if not each.is_for_the_m4]
        jobs = [Job(each, "ct", partial(_check, arguments, builder, each)) for each in chosen]
        return run_batch(jobs, arguments.jobs, arguments.schemes)
