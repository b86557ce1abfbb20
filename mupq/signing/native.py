"""libsigm4: the one that SIGM4_LIBRARY names, or else one set's, built into the user's cache."""

import os
import re
import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import cache as once
from typing import Any

from cffi import FFI

from mupq.base.errors import BadValue, Failure, UsageError
from mupq.base.installation import ROOT
from mupq.building import catalog, host_library
from mupq.building.library_plan import SHARED_LIBRARY, STAGE

MFD_CLOEXEC = 1

ffi = FFI()
_header = (ROOT / "host/sigm4.h").read_text()
_start, _end = _header.index("enum sigm4_status {"), _header.index("#pragma GCC visibility pop")
ffi.cdef(_header[_start:_end].replace("SIGM4_RESULT", "enum sigm4_status"))
ffi.cdef("int memfd_create(const char *, unsigned);")  # which not every build of Python has in os
_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)  # by scheme
os.register_at_fork(after_in_child=_locks.clear)  # the threads that held them are not there


@dataclass(frozen=True)
class Scheme:
    name: str
    library: Any
    handle: Any

    def call(self, function: str, *arguments: object) -> str:
        """Returns the name of the status."""
        return self.name_of(getattr(self.library, f"sigm4_{function}")(self.handle, *arguments))

    def name_of(self, status: int) -> str:
        if status == self.library.SIGM4_NO_RANDOMNESS:
            raise OSError("the operating system gave no randomness")
        if status == self.library.SIGM4_NO_MEMORY:
            raise MemoryError("there is no memory for the stack that the scheme runs on")
        return str(ffi.typeof("enum sigm4_status").elements[status])


def _library_of(name: str) -> bytes:
    with catalog.opened() as everything:
        chosen = host_library.sets(everything, [name])
        built = host_library.build(chosen, ["library"], os.cpu_count() or 1)
        return (built / STAGE / SHARED_LIBRARY).read_bytes()


def _own_library(name: str) -> str:
    """The path of a copy in memory, which nothing can change or evict while it is mapped."""
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
        raise BadValue(f"{name[:64]!r} is not the name of one scheme")
    try:
        with _locks[name]:
            code = _library_of(name)
    except BadValue:
        raise
    except (UsageError, Failure) as cause:
        raise OSError(str(cause)) from None
    libc: Any = ffi.dlopen(None)
    if (descriptor := libc.memfd_create(f"libsigm4-{name}".encode(), MFD_CLOEXEC)) < 0:
        raise OSError(ffi.errno, os.strerror(ffi.errno))
    with open(descriptor, "wb", closefd=False) as file:  # so that its path stays unique
        file.write(code)
    return f"/proc/self/fd/{descriptor}"


@once
def scheme(name: str) -> Scheme:
    """Raises ValueError if there is none of that name."""
    path = os.environ.get("SIGM4_LIBRARY") or _own_library(name)
    library: Any = ffi.dlopen(path)
    if lacking := [x for x in dir(library) if x.startswith("sigm4_") and not hasattr(library, x)]:
        raise OSError(f"{path} has no {lacking[0]}: build it with `sigm4 library`")
    handle = library.sigm4_find(name.encode(errors="replace"))
    if handle == ffi.NULL or "\0" in name:
        raise BadValue(f"{path} has no scheme {name[:64]!r}")
    return Scheme(name, library, handle)
