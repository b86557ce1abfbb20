"""Turns implementations into programs and archives, by make. Safe to call from several threads."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mupq.base import compilers, processes, processor
from mupq.base.compilers import Compiler, first_error
from mupq.base.elf import code_digest
from mupq.base.errors import Failure, Skipped, Unresolved, UsageError
from mupq.building import object_cache
from mupq.building.make import BuildFolder
from mupq.building.tree import COMMON_COPY, SAFE_NAME
from mupq.model.build_options import BuildOptions, Optimisation, Setting
from mupq.model.implementation import Common, Implementation, Tree
from mupq.model.primitives import SIGNATURE
from mupq.model.product import Product
from mupq.model.results import SIZE_SECTIONS, VERIFIER


def _check_hal(options: BuildOptions) -> None:
    platform = options.platform
    library = f"lib/libopencm3_{platform.opencm3_family}.a"
    if options.opencm3 and not (options.opencm3 / library).is_file():
        raise UsageError(f"OPENCM3_DIR has no {library}: build it first")
    if not (options.opencm3 or platform.hal_folder or platform.is_host):
        raise UsageError(f"{platform.name} needs OPENCM3_DIR, the path of a built libopencm3")


def _variables(options: BuildOptions) -> Iterator[str]:
    if not options.platform.is_host:
        yield f"PLATFORM={options.platform.name}"
        yield f"RAM_KIB={options.ram_kib}"
    if options.cpu:
        yield f"CPU={options.cpu}"
    if options.signs_apart:
        yield "SIGN_APART=1"
    if options.on_fast_clock:
        yield f"CLOCK_MHZ={options.timed_mhz}"
    yield from (
        f"OPT_SIZE={options.optimisation == Optimisation.SIZE:d}",
        f"DEBUG={options.optimisation == Optimisation.DEBUG:d}",
        f"SCRATCH={options.scratch}",
        f"LTO={options.lto:d}",
        f"AIO={options.all_in_one:d}",
        f"SANITIZE={options.sanitize:d}",
        f"OPENMP={options.openmp:d}",
        f"VALGRIND={options.valgrind:d}",
        f"MUPQ_ITERATIONS={options.iterations}",
        f"ROUND_TRIPS={options.round_trips}",
        f"SECRETS_SEED={options.secrets_seed}",
    )


def _sizes_of(product: Path) -> dict[str, int]:
    passed, output = processes.capture([compilers.cross_tool("size"), "--totals", product])
    totals = [row for row in map(str.split, output.splitlines()) if row[-1:] == ["(TOTALS)"]]
    if not (passed and totals):
        raise Failure(f"{compilers.cross_tool('size')} failed: {first_error(output)}")
    return dict(zip(SIZE_SECTIONS, map(int, totals[0][:4]), strict=True))


class Builder:
    def __init__(self, options: BuildOptions) -> None:
        _check_hal(options)
        self.options = options
        self.compiler = compilers.host() if options.platform.is_host else compilers.cross()
        self._folders: dict[Tree, BuildFolder] = {}
        self._settings: dict[Tree, Setting] = {}
        self._built: set[tuple[Tree, str]] = set()
        self._locks: dict[Implementation, threading.Lock] = defaultdict(threading.Lock)
        self._nested: dict[Implementation, list[str]] = {}  # the variable, where it is needed
        self._guard = threading.RLock()

    @cached_property
    def signing_apart(self) -> "Builder":
        return Builder(replace(self.options, signs_apart=True))

    def _links(self) -> dict[str, Path]:
        """By the variable that names each to make."""
        paths = {"OPENCM3_DIR": self.options.opencm3, "OPENSSL_PREFIX": self.options.openssl}
        return {name: path for name, path in paths.items() if path}

    def _launcher(self, tree: Tree, toolchain: str, compiler: Compiler) -> list[str]:
        cache = object_cache.for_tree(tree, bool(self._links()))
        launcher, flags = " ".join(cache.launcher(compiler)), " ".join(cache.flags)
        return [f"{toolchain}LAUNCHER={launcher}", f"LAUNCHER_FLAGS={flags}"]

    def _common(self, tree: Tree) -> Common | None:
        if not (self.options.pqm4_common and tree.foreign):
            return None
        if not tree.common:
            raise UsageError(f"{tree.foreign} has no mk/crypto.mk that lists SYMCRYPTO_SRC")
        if missing := [x for x in tree.common.sources if not (tree.path / x).is_file()]:
            name = missing[0].removeprefix(f"{COMMON_COPY}/")
            raise UsageError(f"{tree.foreign} lacks {name}: are its submodules checked out?")
        return tree.common

    def folder(self, tree: Tree) -> BuildFolder:
        with self._guard:
            if tree not in self._folders:
                links, toolchain = self._links(), "HOST_" * self.options.platform.is_host
                variables = [
                    *_variables(self.options),
                    *(f"{name}={name.lower()}" for name in links),
                    *self._launcher(tree, toolchain, self.compiler),
                ]
                if common := self._common(tree):
                    variables.append(f"PQM4_COMMON={' '.join(common.sources)}")
                    variables.append(f"PQM4_INCLUDES={' '.join(common.includes)}")
                cache = object_cache.for_tree(tree, bool(links))
                short = {name.lower(): path for name, path in links.items()} | dict(cache.links)
                self._folders[tree] = BuildFolder(tree, variables, cache.environment, short)
            return self._folders[tree]

    def setting(self, tree: Tree) -> Setting:
        options = self.options
        with self._guard:
            if tree not in self._settings:
                target = "describe-HOST_setting" if options.platform.is_host else "describe-setting"
                (record,) = self.folder(tree).describe("ROOTS=", target)
                is_from_archives = not (options.all_in_one or options.platform.is_host)
                flags = record["flags"] + ", from archives" * is_from_archives
                flags += ", HAL on libopencm3" * bool(options.opencm3)
                if common := self._common(tree):
                    flags += f", with the checkout's common/ ({common.digest})"
                self._settings[tree] = Setting(self.compiler.version, flags)
            return self._settings[tree]

    def _once(self, tree: Tree, target: str, *variables: str) -> Path:
        folder = self.folder(tree)
        if (tree, target) not in self._built:
            folder.make(*variables, target)
            self._built.add((tree, target))
        return folder.path / target

    def shared(self, tree: Tree, target: str, *variables: str) -> Path:
        """What belongs to no scheme, such as the archives that all programs link."""
        with self._guard:
            return self._once(tree, target, "ROOTS=", *variables)

    def _own(self, each: Implementation, target: str, *variables: str) -> Path:
        with self._guard:
            lock = self._locks[each]
        variables = (f"IMPLEMENTATION_PATH={each.path}", *variables)
        with lock:
            try:
                return self._once(each.tree, target, *variables, *self._nested.get(each, []))
            except Unresolved:  # pqm4 compiles no subfolder, so that is only the second try
                if each in self._nested or not (nested := each.nested_sources()):
                    raise
            if unsafe := [x for x in nested if not all(map(SAFE_NAME.fullmatch, x.split("/")))]:
                raise Failure(f"make cannot take the name {unsafe[0]!r}")
            self._nested[each] = [f"NESTED_SOURCES={' '.join(nested)}"]
            return self._once(each.tree, target, *variables, *self._nested[each])

    def program(self, each: Implementation, main: str) -> Path:
        if self.options.platform.is_host:
            if each.is_host_only and not processor.has_avx2():
                raise Skipped("this processor has no AVX2")
            self.shared(each.tree, "avx2-support" if each.is_host_only else "host-support")
            return self._own(each, f"bin-host/{each.target_name}_{main}")
        for_the_keys = []
        if self.options.limit(each).has_given_keys:
            if main == "testvectors":
                raise Skipped("pqm4's test vectors need key generation, which does not fit")
            for_the_keys = self._launcher(each.tree, "HOST_", compilers.host())
            self.shared(each.tree, "host-support", *for_the_keys)
        self.shared(each.tree, "timed-support" if main == "hashing" else "support")
        return self._own(each, f"elf/{each.target_name}_{main}.elf", *for_the_keys)

    def _flags(self, each: Implementation) -> tuple[str, ...]:
        return tuple(self.setting(each.tree).flags.partition(",")[0].split())

    def product(self, each: Implementation, main: str) -> Product:
        path = self.program(each, main)
        return Product(path, self._flags(each), code_digest(path))

    def archive(self, each: Implementation) -> Product:
        """Of the scheme's own objects, which is what `code_size` measures."""
        path = self._own(each, f"obj/lib{each.target_name}.a")
        return Product(path, self._flags(each), each.source_digest())

    def raw_image(self, each: Implementation, main: str) -> Path:
        self.program(each, main)
        return self._own(each, f"bin/{each.target_name}_{main}.bin")

    def code_size(self, each: Implementation) -> dict[str, int]:
        """Of the scheme's own objects, without hashing and the C library. For one of a family, also
        the flash that a verifier takes, with its hashing."""
        if each.nested_sources():
            self.program(each, "stack")  # which shows whether they belong to it
        sizes = _sizes_of(self._own(each, f"obj/lib{each.target_name}.a"))
        if each.family and each.primitive == SIGNATURE:
            verifier = _sizes_of(self._own(each, f"obj/verifier/{each.target_name}.elf"))
            sizes[VERIFIER] = verifier[".text"] + verifier[".data"]
        return sizes
