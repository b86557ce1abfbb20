"""Builds the emulator on first use, as any other program is built."""

import atexit
import os
import shutil
import tempfile
import threading
from functools import cache
from importlib import metadata
from pathlib import Path

from mupq.base import compilers, parallel, processes
from mupq.base.errors import Failure, UsageError
from mupq.base.files import digest_of_sources
from mupq.base.installation import ROOT
from mupq.building.builder import built
from mupq.building.plan import Toolchain
from mupq.model.implementation import Tree

SOURCES = ROOT / "virtual-board"
UNICORN, CAPSTONE = (
    Path(str(metadata.distribution(name).locate_file(name))) for name in ("unicorn", "capstone")
)
LIBRARIES = {  # by the names that the dynamic linker will look for
    "libunicorn.so.2": UNICORN / "lib/libunicorn.so.2",
    "libcapstone.so.5": CAPSTONE / "lib/libcapstone.so",
}
HEADERS = "-Isources", f"-isystem{UNICORN}/include", f"-isystem{CAPSTONE}/include"

_lock = threading.Lock()


@cache
def model() -> str:
    """The version of the virtual board. Its sources are written for one version of Unicorn."""
    return digest_of_sources(SOURCES.rglob("*.[ch]"))


@cache
def _program() -> Path:
    """It lies beside links to its libraries, in a folder that lasts as long as this process."""
    tree = Tree(Path(tempfile.mkdtemp(prefix="sigm4-")))
    atexit.register(shutil.rmtree, tree.path, ignore_errors=True)
    for name, target in {**LIBRARIES, "sources": SOURCES}.items():
        (tree.path / name).symlink_to(target)
    linking = "-Wl,-rpath,$ORIGIN"
    tools = Toolchain(
        compilers.host(), "", ("-std=gnu11", "-O2"), HEADERS, (linking,), (*LIBRARIES,)
    )
    plan = tools.link(SOURCES.name, tools.objects(tree.files("sources/**/*.c")))
    try:
        code = built(tree, plan, jobs=parallel.CORES).read_bytes()
    except Failure as cause:  # which is no verdict on a scheme
        raise UsageError(f"the virtual board does not compile: {cause}") from None
    processes.write_program(tree.path / SOURCES.name, code)
    return tree.path / SOURCES.name


def emulator() -> Path:
    with _lock:
        return _program()


def emulator_command(*words: str) -> list[str]:
    """For this process to start. The words are those of main.c."""
    return [str(emulator()), *words, f"parent={os.getpid()}"]
