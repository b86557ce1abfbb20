"""The user's cache, of what has been built."""

import os
import sqlite3
from collections.abc import MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from mupq.base.errors import UsageError
from mupq.base.files import MIB

LIMIT_VARIABLE, USUAL_MIB = "SIGM4_CACHE_MIB", 1024


def folder() -> Path:
    return platformdirs.user_cache_path("sigm4").absolute() / "built"


@cache
def _opened(place: Path, mib: int) -> Any:
    try:
        return diskcache.Cache(place, size_limit=mib * MIB, eviction_policy="least-recently-used")
    except (OSError, sqlite3.OperationalError):  # as in a home that is read-only
        return {}
    except sqlite3.DatabaseError as cause:
        raise UsageError(f"the cache is damaged, so delete {place}: {cause}") from None


def store() -> MutableMapping[str, Any]:
    text = os.environ.get(LIMIT_VARIABLE) or str(USUAL_MIB)
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise UsageError(f"{LIMIT_VARIABLE} is {text[:20]!r}, not a whole number of MiB")
    return _opened(folder(), int(text)) if int(text) else {}


def trim() -> None:
    """To its limit, which each addition only works towards."""
    if isinstance(known := store(), diskcache.Cache):
        known.cull(retry=True)
        known.close()
