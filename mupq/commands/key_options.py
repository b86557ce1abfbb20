"""The options of the commands that use keys: passphrases and contexts."""

import getpass
import os
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_text
from mupq.signing import PrivateKey, key_files
from mupq.signing.passphrases import LINE_ENDS, Passphrase

MOST_CONTEXT_BYTES = 255
Loaded = TypeVar("Loaded")


def _context(value: str | bytes) -> bytes:
    if len(context := os.fsencode(value)) > MOST_CONTEXT_BYTES:
        raise ArgumentTypeError(f"a context has up to {MOST_CONTEXT_BYTES} bytes")
    return context


def _hex_context(text: str) -> bytes:
    try:
        return _context(bytes.fromhex(text.removeprefix("0x")))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not pairs of hex digits") from None


# People give these two the passphrase itself, so a word that names nothing is never repeated.
def _variable(name: str) -> str:
    if name not in os.environ:
        raise ArgumentTypeError("that variable is not set; give its name, without a $")
    return name


def existing_file(name: str) -> Path:
    try:
        Path(name).stat()
    except OSError as error:
        raise ArgumentTypeError(f"{error.strerror}; give the name of a file") from None
    return Path(name)


def add_context(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    purpose = f"for ML-DSA: up to {MOST_CONTEXT_BYTES} bytes that bind the signature to a purpose"
    group.add_argument("--context", metavar="TEXT", type=_context, help=purpose)
    group.add_argument(
        "--context-hex", metavar="HEX", dest="context", type=_hex_context, help="the same in hex"
    )
    parser.set_defaults(context=b"")


def add_deterministic(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--deterministic", action="store_true", help="for ML-DSA: the same signature every time"
    )


def add_passphrase(parser: ArgumentParser, name: str = "passphrase", why: str = "") -> None:
    group = parser.add_mutually_exclusive_group()
    why = why or "of an encrypted key; default: ask"
    group.add_argument(
        f"--{name}-file", metavar="FILE", type=existing_file, help=f"has the {name} {why}"
    )
    group.add_argument(f"--{name}-env", metavar="VARIABLE", type=_variable, help="likewise")


def add_encryption(parser: ArgumentParser, name: str) -> None:
    parser.add_argument(
        "--encrypt", action="store_true", help="ask for a passphrase, and encrypt the secret key"
    )
    add_passphrase(parser, name, "to encrypt it with")


def source_of(arguments: Namespace, name: str) -> Path | str | None:
    stem = name.replace("-", "_")
    source: Path | str | None = getattr(arguments, f"{stem}_file")
    return getattr(arguments, f"{stem}_env") if source is None else source


def _from_file(path: Path) -> bytes:
    """Its one line, as OpenSSL takes the first."""
    first, *more = read_text(path, MIB).encode().splitlines() or [b""]
    if any(map(bytes.strip, more)):
        raise UsageError(f"{path} has several lines, and a passphrase has one")
    if first != first.strip():  # which may or may not be meant
        raise UsageError(
            f"{path} has white space around its passphrase: remove it, or use a variable"
        )
    return first


def _asked(prompt: str, name: str) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("error", getpass.GetPassWarning)  # or it would read stdin, with echo
        try:
            return getpass.getpass(prompt).encode()
        except (getpass.GetPassWarning, EOFError):
            cause = f"a passphrase is needed, and none was typed: use --{name}-file or --{name}-env"
            raise UsageError(cause) from None
        except UnicodeError:  # whose message would quote a byte
            raise UsageError("what was typed is not text in this locale's encoding") from None


def _passphrase(arguments: Namespace, name: str, prompt: str) -> bytes:
    source = source_of(arguments, name)
    if source is None:
        found = _asked(prompt, name)
    else:
        found = _from_file(source) if isinstance(source, Path) else os.fsencode(os.environ[source])
    if not found:
        raise UsageError("the passphrase is empty")
    return found


def new_passphrase(arguments: Namespace, name: str) -> bytes | None:
    is_typed = source_of(arguments, name) is None
    if is_typed and not arguments.encrypt:
        return None
    chosen = _passphrase(arguments, name, "New passphrase: ").rstrip(LINE_ENDS)
    if is_typed and chosen != _asked("The same again: ", name):
        raise UsageError("the two passphrases differ")
    return chosen


def unlocked(
    arguments: Namespace,
    path: Path,
    load: Callable[[bytes, Passphrase], Loaded],
    name: str = "passphrase",
) -> tuple[Loaded, bool]:
    """What is in the file, and whether it was encrypted."""
    asked = []

    def passphrase() -> bytes:
        asked.append(True)
        return _passphrase(arguments, name, f"Passphrase of {path}: ")

    loaded = key_files.read(path, lambda data: load(data, passphrase))
    if not asked and source_of(arguments, name) is not None:
        print(f"warning: {path} is not encrypted, so the passphrase is unused", file=sys.stderr)
    return loaded, bool(asked)


def secret_key(path: Path, arguments: Namespace) -> PrivateKey:
    return unlocked(arguments, path, PrivateKey.load)[0]
