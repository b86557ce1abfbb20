"""measure stack, cycles, hashing and code size, and keep the results in benchmarks/"""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from mupq import __version__, host_bench, processes, report, results
from mupq.batch import Job, run_batch
from mupq.catalog import GIVEN_KEYS, Implementation
from mupq.commands import options, platforms
from mupq.errors import Skipped, UsageError
from mupq.protocol import read_figures
from mupq.results import TIMED_MAINS, Provenance, Result
from mupq.rig import Rig
from mupq.rows import rows_of
from mupq.tree import ROOT, SOURCE_FOLDERS

KINDS = ["stack", "speed", "hashing", "size"]
KEY_PLACES = {"key-in-ccm": ", the public key in CCM"} | dict.fromkeys(
    GIVEN_KEYS, ", the public key in flash"
)


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)
    for kind in KINDS:
        parser.add_argument(f"--no{kind}", action="store_true", help=f"leave out {kind}")
    parser.set_defaults(iterations=None)


def _revision() -> str:
    """The last commit that touched what is compiled; outside a checkout, the release."""
    paths = ["--", "Makefile", "mupq/firmware", *SOURCE_FOLDERS]
    if (ROOT / ".git").exists() and shutil.which("git"):
        known, commit = processes.capture(["git", "log", "-1", "--format=%H", *paths], ROOT)
        _, changes = processes.capture(["git", "status", "--porcelain", *paths], ROOT)
        if known and commit:
            return commit[:10] + ("-modified" if changes else "")
    return f"sigm4 {__version__}"


def _figures(rig: Rig, implementation: Implementation, kind: str) -> list[dict[str, int]]:
    if kind == "size":
        return [{f"{name} bytes": n for name, n in rig.builder.code_size(implementation).items()}]
    rounds = rig.builder.iterations if kind in TIMED_MAINS else 0
    with rig.run(implementation, kind) as firmware:
        return read_figures(firmware, results.LABELS[kind], rounds)


def _measure(rig: Rig, implementation: Implementation, blank: Result, taken: list[Result]) -> None:
    try:
        rounds = [replace(blank, figures=x) for x in _figures(rig, implementation, blank.kind)]
    except Skipped as reason:
        unclocked = replace(blank.provenance, clock="none")
        skip = replace(blank, kind="skipped", provenance=unclocked, reason=str(reason))
        results.store(options.RESULTS, [skip])
        raise
    results.store(options.RESULTS, rounds)
    taken += rounds


def _kinds(arguments: Namespace, has_cycles: bool) -> list[str]:
    kinds = [kind for kind in KINDS if not getattr(arguments, f"no{kind}")]
    if not has_cycles and set(kinds) & TIMED_MAINS:
        kinds = [kind for kind in kinds if kind not in TIMED_MAINS]
        if not kinds:
            raise UsageError(f"the cycles of {arguments.platform} mean nothing: use -p virtual")
        print(f"The cycles of {arguments.platform} mean nothing, and are left out", file=sys.stderr)
    if not kinds:
        raise UsageError("every measurement is left out, so there is nothing to run")
    return kinds


def _run_on_the_host(
    arguments: Namespace, rig: Rig, chosen: list[Implementation], revision: str
) -> bool:
    if not arguments.impl:
        chosen = [each for each in chosen if not each.is_for_the_m4]
    options.RESULTS.mkdir(exist_ok=True)
    bench = host_bench.Bench(rig, options.RESULTS, revision, arguments.threads or 1)
    passed = run_batch(bench.jobs(chosen, arguments.jobs), 1, arguments.schemes)
    print(report.summary(rows_of(bench.taken, {})), end="")
    return passed


def run(arguments: Namespace) -> bool:
    on_the_host = arguments.platform == "host"
    if on_the_host and (arguments.nospeed or arguments.resume):
        raise UsageError("the host measures only speed, and all in one run")
    arguments.iterations = arguments.iterations or (host_bench.ROUNDS if on_the_host else 1)
    stored, _ = results.load(options.RESULTS) if arguments.resume else ([], [])
    taken: list[Result] = []
    with options.open_catalog(arguments) as catalog:
        chosen, rig = options.chosen(arguments, catalog), platforms.rig(arguments, catalog[0].tree)
        setting, revision = rig.builder.setting(catalog[0].tree), _revision()
        if on_the_host:
            return _run_on_the_host(arguments, rig, chosen, revision)
        kinds = _kinds(arguments, setting.benchmark_megahertz != 0)
        placement = f"code in flash, data and stack in {setting.ram_name} ({setting.ram_kib} KiB)"
        limits = {each: rig.builder.limit(each) for each in chosen}
        digests = {each: each.source_digest() for each in chosen}

        def job(each: Implementation, kind: str) -> Job:
            foreign = each.tree.foreign
            provenance = Provenance(
                *(
                    arguments.platform,
                    placement + KEY_PLACES.get(limits[each], ""),
                    setting.compiler,
                    setting.flags,
                ),
                clock="none" if kind == "size" else f"{setting.megahertz(kind)} MHz",
                revision=f"from {foreign.name!r}" if foreign else revision,
                source=digests[each],
            )
            blank = Result(kind, each.scheme, each.name, provenance, {})
            earlier = [x for x in stored if replace(x, figures={}, time="") == blank]
            if len(earlier) >= (arguments.iterations if kind in TIMED_MAINS else 1):
                return Job(each, kind, partial(taken.extend, earlier))
            return Job(each, kind, partial(_measure, rig, each, blank, taken))

        options.RESULTS.mkdir(exist_ok=True)
        jobs = [job(each, kind) for each in chosen for kind in kinds]
        passed = run_batch(jobs, platforms.runs_at_once(arguments), arguments.schemes)
    print(report.summary(rows_of(taken, {})), end="")
    return passed
