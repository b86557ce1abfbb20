"""build the firmware into elf/ and bin/, or with -p host the programs into bin-host/"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from mupq.batch import Job, run_batch
from mupq.build import Builder
from mupq.catalog import GIVEN_KEYS, Implementation
from mupq.commands import options, platforms
from mupq.errors import DoesNotFit, OutOfMemory
from mupq.files import write_whole

HOST_MAINS = ["test", "testvectors", "kat"]
MAINS = [*HOST_MAINS, "speed", "stack", "hashing"]


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)


def _build(builder: Builder, implementation: Implementation, main: str) -> None:
    name = f"crypto_sign_{implementation.scheme}_{implementation.name}_{main}"
    recipes = {
        Path("elf", f"{name}.elf"): builder.program,
        Path("bin", f"{name}.bin"): builder.raw_image,
    }
    if builder.for_host:
        recipes = {Path("bin-host", name): builder.program}
    for path in recipes:
        path.unlink(missing_ok=True)  # a failed build must leave nothing old to run
    for path, recipe in recipes.items():
        try:
            built = recipe(implementation, main)
        except OutOfMemory as failure:
            raise DoesNotFit(str(failure)) from None
        path.parent.mkdir(exist_ok=True)
        write_whole(path, built.read_bytes())
        path.chmod(built.stat().st_mode)


def run(arguments: Namespace) -> bool:
    with options.open_catalog(arguments) as catalog:
        chosen, builder = options.chosen(arguments, catalog), platforms.builder(arguments)
        mains = HOST_MAINS if builder.for_host else MAINS
        jobs = [Job(x, main, partial(_build, builder, x, main)) for main in mains for x in chosen]
        unfit = [x for x in chosen if builder.limit(x) in GIVEN_KEYS]
        jobs = [x for x in jobs if x.step != "testvectors" or x.implementation not in unfit]
        return run_batch(jobs, arguments.jobs, arguments.schemes)
