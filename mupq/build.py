"""Turns implementations into programs and archives, by make. Safe to call from several threads."""

import os
import re
import shutil
import tempfile
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mupq import processes, processor
from mupq.catalog import GIVEN_KEYS, Implementation
from mupq.errors import Failure, Skipped
from mupq.results import TIMED_MAINS
from mupq.tree import Tree, first_error

OPENCM3 = "libopencm3"
OPTIMISATIONS = {"speed": [], "size": ["OPT_SIZE=1"], "debug": ["DEBUG=1"]}


@dataclass(frozen=True)
class Setting:
    """What a figure depends on, besides the sources."""

    compiler: str
    flags: str
    ram_kib: int
    ram_name: str
    fast_megahertz: int
    benchmark_megahertz: int  # 0 where cycles mean nothing
    is_short_of_ram: bool

    def megahertz(self, main: str) -> int:
        return self.benchmark_megahertz if main in TIMED_MAINS else self.fast_megahertz


@dataclass
class Builder:
    platform: str = "virtual"
    optimisation: str = "speed"
    lto: bool = False
    all_in_one: bool = True
    iterations: int = 1
    sanitize: bool = False
    openmp: bool = False
    valgrind: bool = False
    scratch: int = 0
    ram_kib: int | None = None
    opencm3: Path | None = None
    _locks: dict[object, threading.Lock] = field(
        default_factory=lambda: defaultdict(threading.Lock), init=False
    )
    _built: dict[object, Path] = field(default_factory=dict, init=False)
    _supported: set[tuple[Tree, str]] = field(default_factory=set, init=False)
    _guard: threading.Lock = field(default_factory=threading.Lock, init=False)

    @property
    def for_host(self) -> bool:
        return self.platform == "host"

    def make(self, tree: Tree, *arguments: str) -> str:
        if self.opencm3 and not (tree.path / OPENCM3).is_symlink():
            (tree.path / OPENCM3).symlink_to(self.opencm3)  # its own path may have spaces
        return tree.make(
            *OPTIMISATIONS[self.optimisation],
            *([] if self.for_host else [f"PLATFORM={self.platform}"]),
            *([f"RAM_KIB={self.ram_kib}"] if self.ram_kib else []),
            *([f"OPENCM3_DIR={OPENCM3}"] if self.opencm3 else []),
            f"SCRATCH={self.scratch}",
            f"LTO={self.lto:d}",
            f"AIO={self.all_in_one:d}",
            f"SANITIZE={self.sanitize:d}",
            f"OPENMP={self.openmp:d}",
            f"VALGRIND={self.valgrind:d}",
            f"MUPQ_ITERATIONS={self.iterations}",
            *arguments,
        )

    def setting(self, tree: Tree) -> Setting:
        target = "describe-HOST_setting" if self.for_host else "describe-setting"
        lines = self.make(tree, "ROOTS=", target).splitlines()[-7:]
        compiler, flags, ram, ram_name, fast, benchmark, short = lines
        flags += "" if self.all_in_one or self.for_host else ", from archives"
        flags += ", HAL on libopencm3" if self.opencm3 else ""
        return Setting(
            compiler, flags, int(ram), ram_name, int(fast), int(benchmark or 0), bool(short)
        )

    def limit(self, implementation: Implementation) -> str:
        """Its ON_THE_BOARD, where that applies."""
        limit = implementation.on_the_board
        return limit if limit and self.setting(implementation.tree).is_short_of_ram else ""

    def _target(self, implementation: Implementation, target: str) -> Path:
        tree, path = implementation.tree, f"IMPLEMENTATION_PATH={implementation.path}"
        if implementation.is_host_only and not processor.has_avx2():
            raise Skipped("this processor has no AVX2")
        board = "timed-support" if Path(target).stem.endswith("_hashing") else "support"
        host = "avx2-support" if implementation.is_host_only else "host-support"
        wanted = {host if self.for_host else board}
        if self.limit(implementation) in GIVEN_KEYS:
            if Path(target).stem.endswith("_testvectors"):
                raise Skipped("pqm4's test vectors need key generation, which does not fit")
            wanted.add("host-support")
        with self._guard:
            lock = self._locks[implementation]
            for support in wanted:
                if (tree, support) not in self._supported:  # the shared archives, once
                    self.make(tree, path, support)
                    self._supported.add((tree, support))
        with lock:
            if (tree, target) not in self._built:
                self.make(tree, path, target)
                kept = Path(tempfile.mkdtemp(dir=tree.path / "tmp"))
                self._built[tree, target] = Path(shutil.copy(tree.path / target, kept))
            return self._built[tree, target]

    def program(self, implementation: Implementation, main: str) -> Path:
        name = f"{implementation.target_name}_{main}"
        target = f"bin-host/{name}" if self.for_host else f"elf/{name}.elf"
        return self._target(implementation, target)

    def raw_image(self, implementation: Implementation, main: str) -> Path:
        return self._target(implementation, f"bin/{implementation.target_name}_{main}.bin")

    def code_size(self, implementation: Implementation) -> dict[str, int]:
        """Of the scheme's own objects, without hashing and the C library."""
        archive = self._target(implementation, f"obj/lib{implementation.target_name}.a")
        tool = os.environ.get("CROSS_PREFIX", "arm-none-eabi") + "-size"
        passed, output = processes.capture([tool, "-t", archive])
        if not passed:
            raise Failure(f"{tool} failed: {first_error(output)}")
        totals = map(int, output.splitlines()[-1].split()[:4])
        return dict(zip((".text", ".data", ".bss", ".total"), totals, strict=True))


def api_sizes(implementation: Implementation) -> list[int]:
    """Bytes of a public key, a secret key and a signature, as the compiler reads api.h."""
    names = "CRYPTO_PUBLICKEYBYTES", "CRYPTO_SECRETKEYBYTES", "CRYPTO_BYTES"
    marks = "".join(
        f'__asm__("# size %c0" : : "i"({implementation.namespace}{name}));' for name in names
    )
    compiler = os.environ.get("HOST_CC", "cc").split()
    passed, output = processes.capture(
        [*compiler, *(f"-I{path}" for path in implementation.includes), "-S", "-o-", "-xc", "-"],
        implementation.tree.path,
        given=f'#include "api.h"\nvoid sizes(void) {{{marks}}}',
    )
    if not passed:
        raise Failure(f"api.h cannot be read: {first_error(output)}")
    return [int(size) for size in re.findall(r" size (\d+)", output)]
