"""Compiles the emulators in core/ and tracer/ on first use, into the user's cache."""

import hashlib
import os
import tempfile
import threading
from importlib import metadata
from pathlib import Path

import platformdirs

from mupq import processes
from mupq.errors import UsageError
from mupq.tree import first_error

CORE = Path(__file__).resolve().parent / "core"
TRACER = CORE.with_name("tracer")
PROGRAM = "virtual-board"
# A package, its library, and the name that the dynamic linker will look for.
LIBRARIES = [
    ("unicorn", "lib/libunicorn.so.2", "libunicorn.so.2"),
    ("capstone", "lib/libcapstone.so", "libcapstone.so.5"),
]

_lock = threading.Lock()


def _folder_of(package: str) -> Path:
    return Path(str(metadata.distribution(package).locate_file(package)))


def include_flags() -> list[str]:
    return [f"-isystem{_folder_of(package) / 'include'}" for package, _, _ in LIBRARIES]


def _compile(sources: Path, folder: Path) -> None:
    for package, library, name in LIBRARIES:
        (folder / name).symlink_to(_folder_of(package) / library)
    passed, output = processes.capture(
        [
            *os.environ.get("HOST_CC", "cc").split(),
            *("-std=gnu11", "-O2", "-Wl,-rpath,$ORIGIN", "-o", PROGRAM),
            *include_flags(),
            *sorted(sources.glob("*.c")),
            *(name for _, _, name in LIBRARIES),
        ],
        folder,
    )
    if not passed:
        raise UsageError(f"the virtual board does not compile: {first_error(output)}")


def _program(sources: Path) -> Path:
    libraries = [(_folder_of(name), metadata.version(name)) for name, _, _ in LIBRARIES]
    inputs = [repr(libraries).encode(), *(file.read_bytes() for file in sorted(sources.iterdir()))]
    cache = platformdirs.user_cache_path("sigm4", ensure_exists=True)
    folder = cache / hashlib.sha256(b"".join(inputs)).hexdigest()[:16]
    with _lock:
        if not (folder / PROGRAM).exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                _compile(sources, Path(scratch))
                folder.mkdir(exist_ok=True)
                for name in (*(name for _, _, name in LIBRARIES), PROGRAM):  # the program last
                    (Path(scratch) / name).replace(folder / name)
    return folder / PROGRAM


def emulator() -> Path:
    return _program(CORE)


def tracer() -> Path:
    return _program(TRACER)
