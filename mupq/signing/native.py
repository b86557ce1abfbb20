"""libsigm4: the one that SIGM4_LIBRARY names, or else one set's, built into the user's cache."""

import hashlib
import os
import platform
import re
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
from cffi import FFI

from mupq import host_library
from mupq.errors import Failure, UsageError
from mupq.files import write_whole
from mupq.tree import ROOT, SOURCE_FOLDERS

ffi = FFI()
_header = (ROOT / "host/sigm4.h").read_text()
ffi.cdef(
    _header[_header.index("enum sigm4_status {") : _header.index("#pragma GCC visibility pop")]
)
_lock = threading.Lock()


@dataclass(frozen=True)
class Scheme:
    name: str
    library: Any
    handle: Any

    def call(self, function: str, *arguments: object) -> str:
        """Returns the name of the status."""
        status = getattr(self.library, f"sigm4_{function}")(self.handle, *arguments)
        if status == self.library.SIGM4_NO_RANDOMNESS:
            raise OSError("the operating system gave no randomness")
        return str(ffi.typeof("enum sigm4_status").elements[status])


@cache
def _sources_digest() -> str:
    files = sorted(path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    settings = platform.machine(), os.environ.get("HOST_CC"), os.environ.get("EXTRA_CFLAGS")
    texts = (path.read_bytes() for path in files if path.is_file())
    return hashlib.sha256(b"".join(texts) + repr(settings).encode()).hexdigest()[:16]


def _cached_library(name: str) -> Path:
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
        raise ValueError(f"{name[:64]!r} is not the name of one scheme")
    path = platformdirs.user_cache_path("sigm4") / _sources_digest() / f"libsigm4-{name}.so"
    with _lock:
        if not path.exists():
            try:
                with host_library.built([name], ["library"], os.cpu_count() or 1) as tree:
                    built = tree.path / host_library.STAGE / host_library.SHARED_LIBRARY
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_whole(path, built.read_bytes(), 0o755)
            except (UsageError, Failure) as cause:
                kind = ValueError if str(cause).startswith("no scheme") else OSError
                raise kind(str(cause)) from None
    return path


@cache
def scheme(name: str) -> Scheme:
    """Raises ValueError if there is none of that name."""
    path = os.environ.get("SIGM4_LIBRARY") or str(_cached_library(name))
    library: Any = ffi.dlopen(path)
    handle = library.sigm4_find(name.encode(errors="replace"))
    if handle == ffi.NULL or "\0" in name:
        raise ValueError(f"{path} has no scheme {name[:64]!r}")
    return Scheme(name, library, handle)
