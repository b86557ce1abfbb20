"""show where the modelled cycles and the stack go, by function and by call path"""

import csv
import io
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from tabulate import tabulate

from mupq import charts, profile
from mupq.batch import Job, run_batch
from mupq.catalog import GIVEN_KEYS, Implementation
from mupq.commands import options, platforms
from mupq.errors import Skipped, UsageError
from mupq.files import write_whole
from mupq.protocol import Run, read_figures
from mupq.results import LABELS
from mupq.rig import PATIENT_SECONDS
from mupq.virtual.board import SRAM_KIB, VirtualBoard
from mupq.virtual.image import Image


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_seed(parser)
    add = parser.add_argument
    add(
        "--timeout",
        metavar="SECONDS",
        type=options.seconds,
        default=PATIENT_SECONDS,
        help=f"default: {PATIENT_SECONDS}",
    )
    add(
        "--top",
        metavar="N",
        type=options.whole_number(1, 10**6),
        default=12,
        help="rows of each table (default: 12)",
    )
    add(
        "--output",
        metavar="DIR",
        type=Path,
        default=Path(),
        help="for the flame graphs (default: here)",
    )
    add("--summary", metavar="FILE.csv", type=Path, help="also write each operation's totals")
    add(
        "--unaligned",
        action="store_true",
        help="also count unaligned accesses, for which the model charges nothing (slower)",
    )


def _measure(arguments: Namespace, program: Path) -> dict[str, profile.Call]:
    names = Image(program).functions()
    with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
        file = Path(folder, "profile")
        file.write_text("".join(f"{address}\n" for address in sorted(names)))
        ram = max(arguments.ram or 0, SRAM_KIB)
        board = VirtualBoard(arguments.seed, ram, profile=file, count_unaligned=arguments.unaligned)
        with board.start(program) as link:
            read_figures(Run(link, arguments.timeout), LABELS["speed"], 1)
            while link.read(arguments.timeout):  # the file is written as the run ends
                pass
        return profile.operations(profile.call_tree(file.read_text(), names))


def _route(path: tuple[profile.Call, ...]) -> str:
    return " > ".join(call.name for call in path)


def _describe_unaligned(root: profile.Call, rows: int) -> str:
    found = [(path[-1].unaligned, _route(path[1:] or path)) for path in root.paths()]
    worst = [row for row in sorted(found, reverse=True)[:rows] if row[0]]
    table = tabulate(worst, ["Accesses", "Call path"], intfmt=",") + "\n" if worst else ""
    return f"Unaligned accesses: {sum(count for count, _ in found):,}\n{table}"


def _describe(title: str, root: profile.Call, rows: int) -> str:
    def share(cycles: int) -> str:
        return f"{cycles / root.cycles:.1%}"

    keccak, deepest = root.permutations(), root.deepest_path()
    functions = [[*row[:3], share(row[2]), row[3]] for row in root.by_function()[:rows]]
    paths = [
        [path[-1].calls, path[-1].own_cycles, share(path[-1].own_cycles), _route(path[1:] or path)]
        for path in sorted(root.paths(), key=lambda path: -path[-1].own_cycles)[:rows]
    ]
    return "\n\n".join(
        [
            f"{title}: {root.cycles:,} modelled cycles\n"
            f"Keccak permutations: {sum(call.calls for call in keccak):,}, "
            f"taking {share(sum(call.cycles for call in keccak))}\n"
            f"Deepest stack: {root.entry_sp - deepest[-1].lowest_sp:,} bytes, in {_route(deepest)}",
            tabulate(
                functions, ["Function", "Calls", "Own cycles", "Share", "With callees"], intfmt=","
            ),
            tabulate(paths, ["Calls", "Own cycles", "Share", "Call path"], intfmt=",") + "\n",
        ]
    )


def _report(arguments: Namespace, each: Implementation, found: dict[str, profile.Call]) -> None:
    for operation, root in found.items():
        print(_describe(f"{each}, {operation}", root, arguments.top))
        if arguments.unaligned:
            print(_describe_unaligned(root, arguments.top))
    path = arguments.output / f"profile-{each.scheme}-{each.name}.svg"
    charts.flame_graph(path, str(each), found)
    print(f"Flame graph: {path}\n")


def _summary(profiles: Mapping[Implementation, Mapping[str, profile.Call]]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(
        [
            "scheme",
            "implementation",
            "operation",
            "modelled_cycles",
            "permutations",
            "keccak_cycles",
        ]
    )
    for each, found in profiles.items():
        for operation, root in found.items():
            keccak = root.permutations()
            totals = sum(call.calls for call in keccak), sum(call.cycles for call in keccak)
            writer.writerow([each.scheme, each.name, operation, root.cycles, *totals])
    return output.getvalue().encode()


def run(arguments: Namespace) -> bool:
    if arguments.platform != "virtual" or arguments.iterations != 1:
        raise UsageError("a profile is of one round on the virtual board")
    if not arguments.schemes:
        raise UsageError("name a scheme to profile")
    measured: dict[Implementation, dict[str, profile.Call]] = {}

    def measure(each: Implementation) -> None:
        if builder.limit(each) in GIVEN_KEYS:
            raise Skipped("not all its operations fit the board; profile it with --ram 256")
        measured[each] = _measure(arguments, builder.program(each, "speed"))

    with options.open_catalog(arguments) as catalog:
        builder, chosen = platforms.builder(arguments), options.chosen(arguments, catalog)
        arguments.output.mkdir(parents=True, exist_ok=True)
        jobs = [Job(each, "profile", partial(measure, each)) for each in chosen]
        passed = run_batch(jobs, arguments.jobs, arguments.schemes)
    profiles = {each: measured[each] for each in chosen if each in measured}
    if arguments.summary and passed:
        write_whole(arguments.summary, _summary(profiles))
    for each, found in profiles.items():
        _report(arguments, each, found)
    return passed
