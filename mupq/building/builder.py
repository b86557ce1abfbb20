"""Carries out plans for the commands, with the user's cache. Safe to call from several threads."""

import hashlib
import logging
import re
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache as once
from functools import cached_property, partial
from pathlib import Path

from mupq.base import cache, compilers, parallel, processes, processor
from mupq.base.elf import code_digest
from mupq.base.errors import Failure, OutOfMemory, Skipped, Unresolved
from mupq.building import engine, toolchains
from mupq.building.firmware import Planner, converted
from mupq.building.plan import OUTPUT, Step, step
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation, Tree
from mupq.model.primitives import SIGNATURE
from mupq.model.product import Product
from mupq.model.results import SIZE_SECTIONS, VERIFIER

log = logging.getLogger("mupq")
_engines: dict[Tree, engine.Engine] = {}
_cores = threading.Semaphore(parallel.CORES)  # far more threads than that may feed a cluster


def _failure(tree: Tree, output: str) -> Failure:
    """The compiler and the linker tell these causes in no other way than by their messages."""
    if full := re.search(r"region `\w+' overflowed.*|not within region `\w+'", output):
        return OutOfMemory(f"the linker found no room: {full[0]}")
    header = re.search(r"fatal error: (\S+\.h): No such file", output)
    if header and tree.foreign:
        return Skipped(f"it needs the header {header[1]}, which sigm4 lacks")
    kind = Unresolved if "undefined reference to" in output else Failure
    return kind(f"the build failed: {processes.first_error(output)}")


def built(tree: Tree, *steps: Step, jobs: int = 1, notice: str = "") -> Path:
    """The last one's file, which lasts as long as the catalog. `notice` is for a long wait."""

    def make(command: list[str]) -> None:
        if notice and sys.stderr and sys.stderr.isatty():
            print(notice, file=sys.stderr)
        environment = engine.environment() | {"TMPDIR": str(tree.path / "obj")}
        with _cores:
            passed, output = processes.capture([*command, f"--jobs={jobs}"], tree.path, environment)
        if not passed:
            log.error("%s", output)
            raise _failure(tree, output)

    if _engines.setdefault(tree, engine.Engine(tree.path, cache.store())).build(steps, make):
        cache.trim()
    return tree.path / steps[-1].output


def _sizes_of(product: Path) -> dict[str, int]:
    size = compilers.cross_tool("size")
    table = processes.output_of([size, "--totals", product], Failure(f"{size} failed"))
    return dict(zip(SIZE_SECTIONS, map(int, table.splitlines()[-1].split()), strict=False))


class Builder:
    def __init__(self, options: BuildOptions) -> None:
        options.check()
        self.options = options
        self.compiler = compilers.host() if options.platform.is_host else compilers.cross()
        self.planner = once(partial(Planner, options))  # of a tree
        self._with_subfolders: dict[Implementation, Implementation] = {}

    @cached_property
    def signing_apart(self) -> "Builder":
        return Builder(replace(self.options, signs_apart=True))

    def usual_flags(self, tree: Tree) -> tuple[str, ...]:
        """Those of a product whose folder has none of its own."""
        return toolchains.deciding_flags(tools := self.planner(tree).tools(), tools)

    def standalone(self, tree: Tree, sources: Sequence[str], *flags: str) -> Path:
        """A program that has no scheme."""
        return built(tree, self.planner(tree).standalone(sources, *flags))

    def _linked(self, each: Implementation, main: str) -> Step:
        if each.is_host_only and not processor.has_avx2():
            raise Skipped("this processor has no AVX2")
        if main == "testvectors" and self.options.limit(each).has_precomputed_keys:
            raise Skipped("pqm4's test vectors need key generation, which does not fit")
        planner = self.planner(each.tree)
        program = planner.program(whole := self._with_subfolders.get(each, each), main)
        support = planner.support(main == "hashing", each.is_host_only)
        built(each.tree, *support)  # first, since every other program waits for it
        try:
            built(each.tree, program)
        except Unresolved:  # pqm4 compiles no subfolder, so that is only the second try
            if whole is not each or not each.nested_sources():
                raise
            self._with_subfolders[each] = each.with_subfolders()
            return self._linked(each, main)
        return program

    def program(self, each: Implementation, main: str) -> Path:
        return each.tree.path / self._linked(each, main).output

    def product(self, each: Implementation, main: str) -> Product:
        path = self.program(each, main)
        return Product(path, self.planner(each.tree).flags_of(each, main), code_digest(path))

    def raw_image(self, each: Implementation, main: str) -> Path:
        return built(each.tree, converted(self._linked(each, main), "binary"))

    def archive(self, each: Implementation) -> Product:
        """Of the scheme's own objects, which is what `code_size` measures."""
        if each.nested_sources():
            self.program(each, "stack")  # which shows whether they belong to it
        planner = self.planner(each.tree)
        archive = planner.archive(self._with_subfolders.get(each, each))
        stripping = compilers.cross_tool("objcopy"), "-D", "--strip-debug", "-R.gnu.*lto_*"
        bare = step("bare.a", "STRIP", (*stripping, archive.output, OUTPUT), needs=[archive])
        code = hashlib.sha256(built(each.tree, bare).read_bytes()).hexdigest()[:12]
        return Product(each.tree.path / archive.output, planner.flags_of(each), code)

    def code_size(self, each: Implementation) -> dict[str, int]:
        """Without hashing and the C library. For one of a family, also the flash that a verifier
        takes, with its hashing."""
        sizes = _sizes_of(self.archive(each).path)
        if each.family and each.primitive == SIGNATURE:
            verifier = _sizes_of(built(each.tree, self.planner(each.tree).verifier(each)))
            sizes[VERIFIER] = verifier[".text"] + verifier[".data"]
        return sizes
