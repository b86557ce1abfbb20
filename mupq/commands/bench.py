"""measure stack, cycles, hashing and code size, and keep the results in benchmarks/"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.commands import options, repeat_option, worker_options
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation
from mupq.model.results import TIMED_KINDS, Result
from mupq.reporting import report, result_files
from mupq.reporting.figures import shipped_spreads
from mupq.reporting.rows import rows_of
from mupq.running.batch import Batch
from mupq.running.measurements import MEASURED_KINDS, Measurements
from mupq.studies import host_bench

_keep = partial(result_files.store, options.RESULTS)


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)
    options.add_clock(parser)
    for kind in MEASURED_KINDS:
        parser.add_argument(f"--no{kind}", action="store_true", help=f"leave out {kind}")
    meaning = "measure again what this folder holds, and say which figures are the same"
    parser.add_argument("--repeat", metavar="RESULTS", type=Path, help=meaning)


def _unwanted(arguments: Namespace) -> list[str]:
    return [kind for kind in MEASURED_KINDS if getattr(arguments, f"no{kind}")]


def _kinds(arguments: Namespace, build: BuildOptions) -> list[str]:
    kinds = [kind for kind in MEASURED_KINDS if kind not in _unwanted(arguments)]
    if (cause := options.why_cycles_mean_nothing(build)) and set(kinds) & TIMED_KINDS:
        kinds = [kind for kind in kinds if kind not in TIMED_KINDS]
        if not kinds:
            raise UsageError(f"{cause}: use -p virtual, and its own core")
        options.remark(f"Speed and hashing are left out, since {cause}")
    if not kinds:
        raise UsageError("every measurement is left out, so there is nothing to run")
    if arguments.clock and not set(kinds) & TIMED_KINDS:
        raise UsageError("--clock is for the cycles, and changes nothing in stack and size")
    return kinds


def _on_a_board(arguments: Namespace, chosen: list[Implementation]) -> tuple[bool, list[Result]]:
    build = options.build_options(arguments)
    kinds, runner = _kinds(arguments, build), options.runner(arguments, build)
    earlier = result_files.load(options.RESULTS) if arguments.resume else []
    spreads = shipped_spreads() if arguments.shard.count == 1 else None
    measurements = Measurements(runner, _keep, earlier, spreads)
    options.RESULTS.mkdir(exist_ok=True)
    tasks = measurements.tasks(chosen, kinds, arguments.shard)
    return options.batch(arguments).run(tasks), measurements.taken


def _on_the_host(arguments: Namespace, chosen: list[Implementation]) -> tuple[bool, list[Result]]:
    if arguments.nospeed or arguments.resume or arguments.shard.count > 1:
        raise UsageError("the host measures only speed, and all in one run")
    build = options.build_options(arguments, host_bench.ROUNDS)
    measurements = host_bench.HostMeasurements(options.runner(arguments, build), _keep)
    options.RESULTS.mkdir(exist_ok=True)
    native = options.native_ones(arguments, chosen)
    tasks = measurements.built_tasks(
        native, arguments.threads or 1, worker_options.at_once(arguments)
    )
    return Batch(1, arguments.schemes).run(tasks), measurements.taken


def run(arguments: Namespace) -> bool:
    if arguments.repeat:
        return repeat_option.repeat(arguments, _unwanted(arguments))
    measure = _on_the_host if arguments.platform.is_host else _on_a_board
    passed, taken = measure(arguments, options.chosen_to_build(arguments))
    print(report.summary(rows_of(taken, {}), any(result.round for result in taken)), end="")
    return passed
