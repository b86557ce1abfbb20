"""check that secrets decide no timing and are wiped, on the compiled code"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from mupq.base import compilers
from mupq.base.errors import UsageError
from mupq.building.toolchains import SMALL_CORES
from mupq.commands import options, routine_options, worker_options
from mupq.model.families import SecretAddresses
from mupq.model.findings import GROUPS_OF_KINDS, KINDS
from mupq.running import constant_time, valgrind
from mupq.running.batch import Task
from mupq.running.judging import Judge, read_acceptances
from mupq.virtual import secrets
from mupq.virtual.routine import Routine

RULES = {"none": SecretAddresses.NEVER, "stack": SecretAddresses.STACK}


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_seed(parser)
    worker_options.add_workers(parser)
    routine_options.add_routine(parser)
    add = parser.add_argument
    add("--cpu", choices=SMALL_CORES, help="check the portable code as compiled for this core")
    add(
        "--addresses",
        choices=list(RULES),
        help="what a secret may index (default: what the implementation declares)",
    )
    add(
        "--kind",
        choices=[*GROUPS_OF_KINDS, *KINDS],
        action="append",
        default=[],
        help="count only such findings; may be repeated (default: all)",
    )
    add(
        "--accept",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="with lines KIND FUNCTION: REASON, for findings that do not count",
    )
    options.add_timeout(parser, "default: 3600", 3600)


def _check_routine(arguments: Namespace, routine: Routine, judge: Judge) -> bool:
    if not any(x.is_secret for x in routine.arguments):
        raise UsageError(
            "give the routine's arguments with --argument, at least one of them secret"
        )
    trace = secrets.trace(routine, may_index_the_stack=arguments.addresses == "stack")
    judge.judge(routine.name, trace.findings)
    nothing = "nothing else" if trace.findings else "nothing"
    print(f"{routine.name}: {nothing} found in {trace.instructions:,} instructions")
    return True


def _check_schemes(arguments: Namespace, judge: Judge) -> bool:
    build = replace(options.build_options(arguments), cpu=arguments.cpu or "")
    if not (build.platform.is_modelled or build.platform.is_host) or build.sanitize:
        raise UsageError("secrets are followed on the virtual board, or by valgrind on the host")
    if not arguments.schemes:
        raise UsageError("name a scheme to check, or give --elf")
    if build.platform.is_host and arguments.addresses == "stack":
        raise UsageError("valgrind cannot tell the stack from other memory: use -p virtual")
    if build.platform.is_host and build.cpu:
        raise UsageError("--cpu names a core that the host is not: use -p virtual")
    if build.cpu and any(x.startswith("-mcpu=") for x in compilers.extra_flags()):
        raise UsageError("--cpu and EXTRA_CFLAGS both name a core: leave one out")
    if not set(judge.kinds) & (
        {*valgrind.KINDS.values(), "memory"} if build.platform.is_host else set(KINDS) - {"memory"}
    ):
        raise UsageError(f"no finding of that --kind can be made on {build.platform.name}")
    if arguments.ram:
        raise UsageError("--ram changes nothing, since secrets are followed with ample RAM")
    worker_options.resumes(arguments)
    rule, workers = RULES.get(arguments.addresses), worker_options.workers(arguments)
    checkers = [
        constant_time.Checker(
            replace(build, secrets_seed=seed % 2**64), arguments.timeout, rule, judge, workers
        )
        for seed in range(arguments.seed, arguments.seed + build.iterations)
    ]
    chosen = options.native_ones(arguments, options.chosen_to_build(arguments))
    if build.cpu and not (chosen := [each for each in chosen if each.is_portable]):
        raise UsageError(f"a {build.cpu} cannot run that assembly: use --impl ref")
    tasks = [Task(each, "ct", partial(x.check, each)) for x in checkers for each in chosen]
    own = arguments.shard.of(tasks)
    return options.batch(arguments).run(own)


def run(arguments: Namespace) -> bool:
    kinds = [kind for name in arguments.kind for kind in GROUPS_OF_KINDS.get(name, [name])]
    judge = Judge(kinds or KINDS, [x for path in arguments.accept for x in read_acceptances(path)])
    routine = routine_options.routine(arguments)
    if routine and arguments.cpu:
        raise UsageError("--elf is built already, and says itself for which core")
    if routine and (arguments.cluster or arguments.resume or arguments.shard.count > 1):
        raise UsageError("--elf is one short job, so it takes no --cluster, --shard or --resume")
    passed = (
        _check_routine(arguments, routine, judge) if routine else _check_schemes(arguments, judge)
    )
    for each in judge.unused():
        options.remark(f"No finding matches the accepted {each.kind} {each.function}")
    return passed
