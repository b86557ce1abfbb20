"""The two compilers, and what tells one build of a compiler from another."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError


@dataclass(frozen=True)
class Compiler:
    words: tuple[str, ...]
    version: str
    machine: str  # that it compiles for
    identity: str  # a digest of its driver, its configuration and the programs that it runs

    @property
    def assembling(self) -> tuple[str, ...]:
        """For an assembler that can list what it reads, which clang's own cannot."""
        return ("-fno-integrated-as",) if "clang" in self.version else ("-pipe",)


def cross_tool(name: str) -> str:
    return f"{os.environ.get('CROSS_PREFIX', 'arm-none-eabi')}-{name}"


def _stamps(programs: Sequence[str]) -> tuple[tuple[str, int, int], ...]:
    """The time of the last change of status, unlike that of modification, cannot be set back."""
    paths = [Path(path).resolve() for path in map(shutil.which, programs) if path]
    return tuple((str(path), path.stat().st_size, path.stat().st_ctime_ns) for path in paths)


@cache
def _examined(words: tuple[str, ...], flags: tuple[str, ...], stamps: object) -> Compiler:
    def says(*options: str) -> str:
        broken, plain = UsageError(f"{' '.join(words)} does not run"), os.environ | {"LC_ALL": "C"}
        return processes.output_of([*words, *options], broken, environment=plain).strip()

    helpers = [says(f"-print-prog-name={name}") for name in ("cc1", "as", "ld")]
    expanded = says(*flags, "-###", "-E", "-xc", os.devnull) if flags else ""
    configuration = says("-v")
    facts = stamps, configuration, expanded, _stamps(helpers)
    identity = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
    machine = "".join(re.findall(r"(?m)^Target: (.*)", configuration))
    return Compiler(words, says("--version").partition("\n")[0], machine, identity)


def named(*words: str) -> Compiler:
    """What -march=native stands for is part of it."""
    native = tuple(flag for flag in (*words, *extra_flags()) if flag.endswith("=native"))
    return _examined(words, native, _stamps(words))


def cross() -> Compiler:
    return named(cross_tool("gcc"))


def host() -> Compiler:
    return named(*os.environ.get("HOST_CC", "").split() or ["cc"])


def extra_flags() -> list[str]:
    try:
        return shlex.split(os.environ.get("EXTRA_CFLAGS", ""))
    except ValueError as cause:
        raise UsageError(f"EXTRA_CFLAGS cannot be read: {cause}") from None
