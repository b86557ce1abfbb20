"""How keygen, sign, verify and convert read and write their files."""

import os
import stat
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from mupq.base.errors import Failure, UsageError
from mupq.base.files import MIB, PRIVATE, SHARED, read_at_most, text_of
from mupq.base.outputs import Kind, same_words
from mupq.signing import armour, conversion, forms, standard_keys
from mupq.signing.armour import Armoured
from mupq.signing.keys import PublicKey

MOST_BYTES = 4 * MIB
Parsed = TypeVar("Parsed")


def read(path: Path, parse: Callable[[bytes], Parsed]) -> Parsed:
    try:
        return parse(read_at_most(path, MOST_BYTES))
    except ValueError as cause:
        raise UsageError(f"{path}: {cause}") from None


def read_signature(path: Path, key: PublicKey, must_be_raw: bool = False) -> Armoured:
    """From any form. Only a sound one that names another key is a Failure."""
    signature = read(path, lambda data: forms.signature(data, key.scheme, must_be_raw))
    if signature.scheme != key.scheme:
        raise Failure(f"{path} is of another scheme, {signature.scheme}; the key's is {key.scheme}")
    if signature.key not in ("", key.fingerprint):
        raise Failure(
            f"wrong key: {path} was made with the key {signature.key[:32]!r}, and this one is "
            f"'{key.fingerprint}'"
        )
    return signature


def _is_wholly(kind: armour.KeyOrSignature, path: Path) -> bool:
    """The readers pass over comments and certificates, so what they read is written again, and
    must give the whole file. Raw bytes could be anything."""
    data = read_at_most(path, MOST_BYTES)
    forms.identify(data, kind)  # which refuses another kind
    thing, text = conversion.from_file(data), text_of(data, "replace")
    if isinstance(thing, PublicKey) and thing.scheme in standard_keys.STANDARDS:
        pem, der = thing.public_bytes_standard("pem"), thing.public_bytes_standard("der")
        if data == der or same_words(text, pem.decode()):
            return True
    own = conversion.to_file(thing, None, None).decode()
    return bool(same_words(text, own) or forms.C_ARRAY.fullmatch(text))


def kind_of(kind: armour.KeyOrSignature) -> Kind:
    return Kind(kind, partial(_is_wholly, kind), PRIVATE if kind == "secret key" else SHARED)


def refuse_to_publish(path: Path) -> None:
    """For a secret key, under a name that people hand out."""
    if {path.suffix.lower(), Path(os.path.realpath(path)).suffix.lower()} & {".pub", ".sig"}:
        raise UsageError(f"{path} would hold the SECRET key; `sigm4 pubkey` gives the public one")


def warn_if_exposed(secret: Path) -> None:
    if secret.is_file() and secret.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        print(f"warning: others can read the secret key {secret}; use chmod 600", file=sys.stderr)
