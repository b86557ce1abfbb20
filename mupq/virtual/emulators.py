"""Compiles the emulator on first use, and keeps it in the user's cache."""

import atexit
import os
import shutil
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache as once
from functools import partial
from importlib import metadata
from pathlib import Path

from mupq.base import cache, compilers, processes
from mupq.base.errors import UsageError
from mupq.base.installation import ROOT

SOURCES = ROOT / "virtual-board"
PROGRAM = "virtual-board"
# A package, its library, and the name that the dynamic linker will look for.
LIBRARIES = [
    ("unicorn", "lib/libunicorn.so.2", "libunicorn.so.2"),
    ("capstone", "lib/libcapstone.so", "libcapstone.so.5"),
]

_lock = threading.Lock()


@once
def _folder_of(package: str) -> Path:
    return Path(str(metadata.distribution(package).locate_file(package)))


def include_flags() -> list[str]:
    libraries = (f"-isystem{_folder_of(package) / 'include'}" for package, _, _ in LIBRARIES)
    return [f"-I{SOURCES}", *libraries]


def _run(command: list[str], folder: Path) -> None:
    passed, output = processes.capture(command, folder)
    if not passed:
        raise UsageError(f"the virtual board does not compile: {compilers.first_error(output)}")


def _compile(compiler: list[str], sources: list[Path], folder: Path) -> bytes:
    objects = [f"{number}.o" for number in range(len(sources))]
    commands = [
        [*compiler, *include_flags(), "-c", str(source), "-o", name]
        for source, name in zip(sources, objects, strict=True)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(partial(_run, folder=folder), commands))
    libraries = [name for _, _, name in LIBRARIES]
    _run([*compiler, "-Wl,-rpath,$ORIGIN", *objects, *libraries, "-o", "compiled"], folder)
    return (folder / "compiled").read_bytes()


@once
def _program() -> Path:
    """It lies beside links to its libraries, in a folder that lasts as long as this process."""
    compiler, folder = compilers.host(), Path(tempfile.mkdtemp(prefix="sigm4-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for package, library, name in LIBRARIES:
        (folder / name).symlink_to(_folder_of(package) / library)
    files = sorted(SOURCES.rglob("*.[ch]"))
    options = [*compiler.words, "-std=gnu11", "-O2", "-pipe"]
    versions = [metadata.version(package) for package, _, _ in LIBRARIES]
    inputs = compiler.identity, options, versions, [(x.name, x.read_bytes()) for x in files]
    sources = [x for x in files if x.suffix == ".c"]
    code = cache.remembered(inputs, lambda: _compile(options, sources, folder))
    processes.write_program(folder / PROGRAM, code)
    return folder / PROGRAM


def emulator() -> Path:
    with _lock:
        return _program()
