"""How keygen, sign, verify and convert read and write their files."""

import os
import re
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mupq.base.errors import UsageError
from mupq.base.files import MIB, PRIVATE, SHARED, read_at_most
from mupq.base.outputs import Kind, start_of
from mupq.signing import armour, standard_keys

MOST_BYTES = 4 * MIB
Parsed = TypeVar("Parsed")


def read(
    path: Path, parse: Callable[[bytes], Parsed], error: type[Exception] = UsageError
) -> Parsed:
    try:
        return parse(read_at_most(path, MOST_BYTES))
    except ValueError as cause:
        raise error(f"{path}: {cause}") from None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES)


def kind_of(kind: armour.Kind, scheme: str) -> Kind:
    """A file of it is known by its first line or, if it is raw bytes, by its size."""

    def recognises(path: Path) -> bool:
        if start_of(path).lstrip().startswith((armour.marker("BEGIN", kind), f"/* A {kind} of ")):
            return True
        if kind == "public key" and standard_keys.is_public_key(_start_of(path)):
            return True
        if path.suffix == ".key" or path.stat().st_size != armour.size_of(kind, scheme):
            return False
        return not re.fullmatch(rb"[\s!-~]*", path.read_bytes())  # which would be someone's text

    return Kind(kind, recognises, PRIVATE if kind == "secret key" else SHARED)


def refuse_to_publish(path: Path) -> None:
    """For a secret key, under a name that people hand out."""
    if {path.suffix.lower(), Path(os.path.realpath(path)).suffix.lower()} & {".pub", ".sig"}:
        raise UsageError(f"{path} would hold the SECRET key; `sigm4 pubkey` gives the public one")


def warn_if_exposed(secret: Path) -> None:
    if secret.is_file() and secret.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        print(f"warning: others can read the secret key {secret}; use chmod 600", file=sys.stderr)
