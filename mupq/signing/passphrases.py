"""One passphrase has several spellings in bytes, depending on where it was typed and saved."""

import unicodedata
from collections.abc import Callable
from typing import Literal

Passphrase = bytes | Callable[[], bytes] | None
LINE_ENDS = b"\r\n"
WRONG = "the passphrase is wrong, or the file is damaged"


def _normalised(form: Literal["NFC", "NFD"], passphrase: bytes) -> bytes:
    text = bytes(memoryview(passphrase)).rstrip(LINE_ENDS).decode(errors="surrogateescape")
    return unicodedata.normalize(form, text).encode(errors="surrogateescape")


def canonical(passphrase: bytes) -> bytes:
    """The spelling that sigm4's own format is locked with."""
    return _normalised("NFC", passphrase)


def spellings(passphrase: Passphrase) -> list[bytes]:
    """Those that a key may have been locked with, the likeliest first. Other programs lock with
    the bytes as they come, and so did sigm4 0.1."""
    if passphrase is None:
        raise ValueError("it is encrypted, and there is no passphrase")
    typed = bytes(memoryview(passphrase() if callable(passphrase) else passphrase))
    stems = canonical(typed), typed.rstrip(LINE_ENDS), _normalised("NFD", typed)
    return list(dict.fromkeys([stems[0], typed, *stems, *(stem + b"\r" for stem in stems)]))
