"""The option that names the classical key of a hybrid image."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.commands import key_options
from mupq.signing.image_classical import ClassicalKey

KEY_PASSPHRASE = "key-passphrase"


def add_classical_key(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("-k", "--key", metavar="FILE", type=Path, help=purpose)
    key_options.add_passphrase(parser, KEY_PASSPHRASE, "for --key; default: ask")


def classical_key(arguments: Namespace) -> ClassicalKey | None:
    if arguments.key:
        return key_options.unlocked(arguments, arguments.key, ClassicalKey.load, KEY_PASSPHRASE)[0]
    if key_options.source_of(arguments, KEY_PASSPHRASE) is not None:
        raise UsageError(f"--{KEY_PASSPHRASE}-file and --{KEY_PASSPHRASE}-env need --key")
    return None
