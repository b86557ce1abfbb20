"""show where the modelled cycles and the stack go, by function, call path and instruction"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.building.builder import Builder
from mupq.commands import options, output_options, routine_options
from mupq.model.call_tree import Call, Line
from mupq.model.implementation import Implementation
from mupq.model.results import at_clock
from mupq.reporting import charts, profile_report
from mupq.running.batch import Batch, Task
from mupq.running.jobs import PATIENT_SECONDS, Deadline
from mupq.running.profiling import Profiler, time_routine
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_clock(parser)
    options.add_seed(parser)
    routine_options.add_routine(parser)
    add = parser.add_argument
    add(
        "--instructions",
        metavar="FUNCTION",
        help="also list its instructions, with their cycles and the rule behind each stall",
    )
    options.add_timeout(parser, f"default: {PATIENT_SECONDS}", PATIENT_SECONDS)
    options.add_number(parser, "--top N", 1, 10**6, "rows of each table", default=12)
    output_options.add_folder(parser, "the flame graphs")
    output_options.add_file(parser, "--summary", "FILE.csv", "also write each operation's totals")
    add("--unaligned", action="store_true", help="also list the unaligned accesses")
    output_options.add_force(parser)


def _graph_name(each: Implementation, fast_mhz: int) -> str:
    return f"profile-{each.scheme}-{each.name}{f'-{fast_mhz}mhz' if fast_mhz else ''}.svg"


def _report(
    arguments: Namespace, roots: dict[str, Call], listing: list[Line], fast_mhz: int
) -> None:
    for title, root in roots.items():
        print(profile_report.describe(title, root, arguments.top, fast_mhz))
        if arguments.unaligned:
            print(profile_report.describe_unaligned(root, arguments.top))
    if arguments.instructions:
        print(profile_report.describe_listing(arguments.instructions, listing))


def run(arguments: Namespace) -> bool:
    build = options.build_options(arguments)
    if not build.platform.is_modelled or build.iterations != 1:
        raise UsageError("a profile is of one round on the virtual board")
    fast_mhz = build.timed_mhz if build.on_fast_clock else 0
    if routine := routine_options.routine(arguments):
        if arguments.summary or arguments.output != Path():
            raise UsageError("the profile of a routine writes no files")
        root, listing = time_routine(routine, build, arguments.instructions)
        _report(arguments, {routine.name: root}, listing, fast_mhz)
        return True
    if not arguments.schemes:
        raise UsageError("name a scheme to profile, or give --elf")
    if cause := options.why_cycles_mean_nothing(build):
        raise UsageError(f"{cause}: take -mcpu out of EXTRA_CFLAGS")
    board = VirtualBoard(build.platform, arguments.seed).with_room_for(build.ram_kib)
    chosen = options.chosen_to_build(arguments)
    runner = Runner(Builder(build), board, lambda _, __: Deadline(arguments.timeout))
    profiler = Profiler(runner, arguments.instructions)
    arguments.output.mkdir(parents=True, exist_ok=True)
    outputs = Outputs(arguments.force, options.source_folders(arguments))
    summary = arguments.summary and outputs.claim(arguments.summary, profile_report.SUMMARY)
    graphs = {
        x: outputs.claim(arguments.output / _graph_name(x, fast_mhz), charts.CHART) for x in chosen
    }
    tasks = [Task(each, "profile", partial(profiler.measure, each)) for each in chosen]
    passed = Batch(arguments.jobs, arguments.schemes).run(tasks)
    profiles = {each: profiler.measured[each] for each in chosen if each in profiler.measured}
    if summary and passed:
        summary.write(profile_report.summary(profiles, build.timed_mhz))
    for each, found in profiles.items():
        roots = {f"{each}, {operation}": root for operation, root in found.items()}
        _report(arguments, roots, profiler.listings[each], fast_mhz)
        charts.flame_graph(graphs[each], at_clock(str(each), fast_mhz), found)
        print(f"Flame graph: {graphs[each]}\n")
    return passed
