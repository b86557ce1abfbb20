"""`bench --repeat`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.commands import options
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.platforms import DEFAULT, is_modelled, platforms
from mupq.model.results import Result
from mupq.reporting import result_files
from mupq.reporting.layout import aligned
from mupq.reporting.rows import NOT_RUN, left_out, rows_of
from mupq.running import provenance
from mupq.running.repeating import SAME, Repetition

HEADER = ["Scheme", "Implementation", "Options", "Kind", "Figure", "Verdict", "Rounds", "Was", "Is"]
VERDICT = HEADER.index("Verdict")


def _words(build: BuildOptions) -> str:
    """As a user gives them."""
    words = {
        f"-p {build.platform.name}": build.platform.name != DEFAULT,
        f"-o {build.optimisation}": build.optimisation != Optimisation.SPEED,
        "--lto": build.lto,
        "--no-aio": not build.all_in_one,
        "--pqm4-common": build.pqm4_common,
        f"--ram {build.other_ram_kib}": build.other_ram_kib,
        f"--scratch {build.scratch}": build.scratch,
        "--hardened": build.hardened,
        "--prepared": build.prepared,
        f"--clock {build.timed_mhz}": build.on_fast_clock,
    }
    return " ".join(word for word, is_given in words.items() if is_given)


def _mean(results: Sequence[Result], label: str) -> str:
    values = [x.figures[label] for x in results if label in x.figures]
    return f"{sum(values) // len(values):,}" if values else NOT_RUN


def _lines(repetition: Repetition) -> Iterator[list[str]]:
    stored, first = repetition.stored, repetition.stored[0]
    platform = first.provenance.platform
    setting = _words(provenance.options_of(first)) if is_modelled(platform) else platform
    for label in first.figures:
        means = _mean(stored, label), _mean([new for _, new in repetition.pairs], label)
        names = first.scheme, first.implementation, setting, first.kind, label
        yield [*names, repetition.verdict(label), f"{len(stored):,}", *means]


def _stored(arguments: Namespace, folder: Path, unwanted: Sequence[str]) -> list[list[Result]]:
    """Of each row that `tables` would show, and that has figures."""
    results = result_files.load(folder, must_be_whole=True)
    rows = rows_of(results, {})
    options.remark(*left_out(results, rows))
    chosen = {(x.scheme, x.name) for x in options.chosen_to_build(arguments)}
    wants_all = not (arguments.schemes or arguments.impl)
    rows = [x for x in rows if wants_all or (x.scheme, x.implementation) in chosen]
    if not (rows := [x for x in rows if x.figures and x.kind not in unwanted]):
        raise UsageError(f"{folder} holds no {'' if wants_all else 'such '}figures")
    return [[y for y in x.results if y.whose == x.whose] or [x] for x in rows]


def repeat(arguments: Namespace, unwanted_kinds: Sequence[str]) -> bool:
    given = options.build_options(arguments)
    is_plain = given == BuildOptions(platforms()[DEFAULT], opencm3=given.opencm3)
    if not is_plain or arguments.seed or arguments.iterations:
        raise UsageError("--repeat takes the platform, build, rounds and seeds from the results")
    inner = arguments.repeat / options.RESULTS
    folder = inner if inner.is_dir() else arguments.repeat
    keep = partial(result_files.store, options.RESULTS)
    is_ours = folder.resolve() == options.RESULTS.resolve()
    catalog = {(x.scheme, x.name): x for x in options.everything(arguments)}
    repetitions = [*map(Repetition, arguments.shard.of(_stored(arguments, folder, unwanted_kinds)))]
    runner, tasks = cache(partial(options.runner, arguments)), []
    for repetition in repetitions:
        first = repetition.stored[0]
        if not is_modelled(first.provenance.platform):
            repetition.obstacle = "only a virtual board repeats itself"
        elif first.kind != "size" and any(x.seed is None for x in repetition.stored):
            repetition.obstacle = "its seed was not recorded"
        elif not (each := catalog.get((first.scheme, first.implementation))):
            repetition.obstacle = "there is no such implementation; name its folder with --from"
        else:
            has_opencm3 = provenance.ON_OPENCM3 in first.setting.flags
            build = replace(
                provenance.options_of(first), opencm3=given.opencm3 if has_opencm3 else None
            )
            tasks.append(
                repetition.task(each, runner(build), (lambda _: None) if is_ours else keep)
            )
    options.batch(arguments).run(tasks)
    lines = [line for repetition in repetitions for line in _lines(repetition)]
    same = sum(line[VERDICT] == SAME for line in lines)
    print(f"\n{aligned(HEADER, lines, VERDICT + 1)}")
    print(f"{same:,} of {len(lines):,} figures are the same in every round. New ones are modelled.")
    return same == len(lines)
