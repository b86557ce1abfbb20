"""What the options of the image commands may be. imgtool would fail on a number that does not fit
its field, without saying which, and pass over what it does not understand of a dependency."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from operator import le
from pathlib import Path

from imgtool.version import decode_version

from mupq.base.errors import UsageError
from mupq.commands import key_options
from mupq.commands.options import whole_number
from mupq.signing.image_classical import ClassicalKey

HIGHEST_VERSION = "255.255.65535+4294967295"
DEPENDENCY = r"\(\s*([^(),\s]+)\s*,\s*([^(),\s]+)\s*\)"
KEY_PASSPHRASE = "key-passphrase"


def version(text: str) -> str:
    with suppress(ValueError):
        if all(map(le, decode_version(text), decode_version(HIGHEST_VERSION))):
            return text
    raise ArgumentTypeError(
        f"{text[:40]!r} is no version, such as 1.2.0, with parts up to {HIGHEST_VERSION}"
    )


def dependencies(text: str) -> str:
    if not re.fullmatch(rf"\s*({DEPENDENCY}[\s,]*)+", text):
        raise ArgumentTypeError(f'{text[:40]!r} is not of the form "(1, 2.0.0), (2, 1.4.0)"')
    pairs = re.findall(DEPENDENCY, text)
    return ",".join(f"({whole_number(0, 255)(image)},{version(least)})" for image, least in pairs)


def add_classical_key(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("-k", "--key", metavar="FILE", type=Path, help=purpose)
    key_options.add_passphrase(parser, KEY_PASSPHRASE, "for --key; default: ask")


def classical_key(arguments: Namespace) -> ClassicalKey | None:
    if arguments.key:
        return key_options.unlocked(arguments, arguments.key, ClassicalKey.load, KEY_PASSPHRASE)[0]
    if key_options.source_of(arguments, KEY_PASSPHRASE) is not None:
        raise UsageError(f"--{KEY_PASSPHRASE}-file and --{KEY_PASSPHRASE}-env need --key")
    return None
