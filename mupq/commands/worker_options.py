"""The options that say where jobs run, and which of them."""

import re
from argparse import ArgumentTypeError, Namespace, _ActionsContainer
from importlib import import_module
from importlib.util import find_spec

from mupq.base import parallel
from mupq.base.errors import UsageError
from mupq.running.parts import Shard
from mupq.running.workers import Elsewhere, ManyWorkers

JOBS_FOR_A_CLUSTER = 256


def _shard(text: str) -> Shard:
    numbers = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not (numbers and 1 <= int(numbers[1]) <= int(numbers[2])):
        raise ArgumentTypeError(f"{text[:40]!r} is no shard, such as 1/4, 2/4, 3/4 or 4/4")
    return Shard(int(numbers[1]), int(numbers[2]))


def _address(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it needs an address, such as tls://lab:8786")
    return text


def add_workers(parser: _ActionsContainer) -> None:
    """Beside -j."""
    add = parser.add_argument
    meaning = f"run the jobs on this Dask scheduler's workers (then -j is {JOBS_FOR_A_CLUSTER})"
    add("--cluster", metavar="ADDRESS", type=_address, help=meaning)
    meaning = "take only the Ith of N fixed parts of the jobs"
    add("--shard", metavar="I/N", type=_shard, default=Shard(), help=meaning)
    add("--resume", action="store_true", help="leave out what an earlier run finished")
    parser.set_defaults(jobs=None)


def at_once(arguments: Namespace) -> int:
    """A real board takes one job at a time, and so does someone who watches."""
    if arguments.platform.is_physical or getattr(arguments, "watch", False):
        return 1
    usual = JOBS_FOR_A_CLUSTER if arguments.cluster else parallel.CORES
    return int(arguments.jobs or usual)


def _cluster(arguments: Namespace) -> Elsewhere:
    if not arguments.platform.is_modelled:
        raise UsageError("--cluster takes only the jobs of a virtual board")
    if getattr(arguments, "watch", False):
        raise UsageError("--watch cannot see the boards of a --cluster")
    if not find_spec("distributed"):
        raise UsageError("--cluster needs Dask: install sigm4 with its extra, as sigm4[cluster]")
    connection = import_module("mupq.running.cluster").connected(arguments.cluster)
    cluster: Elsewhere = arguments.until_the_end.enter_context(connection)
    return cluster


def workers(arguments: Namespace) -> ManyWorkers:
    """They last until the command ends."""
    if "workers" not in arguments:
        platform, count = arguments.platform, at_once(arguments)
        cluster = _cluster(arguments) if arguments.cluster else None
        threads = arguments.until_the_end.enter_context(parallel.pool(count))
        resumes = arguments.resume and platform.is_modelled
        arguments.workers = ManyWorkers(threads, count, resumes, cluster)
    known: ManyWorkers = arguments.workers
    return known


def resumes(arguments: Namespace) -> bool:
    """For checks. Those on the host or on QEMU are noted nowhere."""
    if arguments.resume and not (arguments.platform.is_physical or arguments.platform.is_modelled):
        raise UsageError(f"--resume: checks on {arguments.platform.name} cannot be resumed")
    return bool(arguments.resume)


def refuse_an_empty_shard(shard: Shard) -> None:
    """Once all the jobs have been dealt."""
    if 0 < shard.dealt < shard.number:
        raise UsageError(
            f"--shard {shard.number}/{shard.count} gets none of the {shard.dealt} jobs"
        )
