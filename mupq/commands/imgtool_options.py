"""The options of `imgtool sign`, as the installed imgtool declares them, and what they may be.

imgtool would fail on a number that does not fit its field, without saying which, and pass over what
it does not understand of a dependency."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import le
from pathlib import Path
from typing import Any

import click
from imgtool import main as imgtool
from imgtool.version import decode_version

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most
from mupq.commands.options import whole_number
from mupq.signing import image_files, image_format

OPTIONS = {max(x.opts, key=len): x for x in imgtool.sign.params if isinstance(x, click.Option)}
HIGHEST_VERSION = "255.255.65535+4294967295"
DEPENDENCY = r"\(\s*([^(),\s]+)\s*,\s*([^(),\s]+)\s*\)"
WORD = whole_number(0, 2**32 - 1)
VENDOR_TYPE = whole_number(0xA0, 0xFFFE)  # of a TLV
HANDLED_HERE = "--custom-tlv", "--custom-tlv-file", "--hex-addr"


def _version(text: str) -> str:
    with suppress(ValueError):
        if all(map(le, decode_version(text), decode_version(HIGHEST_VERSION))):
            return text
    raise ArgumentTypeError(
        f"{text[:40]!r} is no version, such as 1.2.0, with parts up to {HIGHEST_VERSION}"
    )


def _dependencies(text: str) -> str:
    if not re.fullmatch(rf"\s*({DEPENDENCY}[\s,]*)+", text):
        raise ArgumentTypeError(f'{text[:40]!r} is not of the form "(1, 2.0.0), (2, 1.4.0)"')
    pairs = re.findall(DEPENDENCY, text)
    return ",".join(f"({whole_number(0, 255)(image)},{_version(least)})" for image, least in pairs)


def _only(allowed: str, reason: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text != allowed:
            raise ArgumentTypeError(f"it can only be {allowed}, since {reason}")
        return text

    return parse


def _boot_record(text: str) -> str:
    if len(text) > (most := imgtool.image.MAX_SW_TYPE_LENGTH) or not text.isprintable():
        raise ArgumentTypeError(f"it takes up to {most} printable characters")
    return text


LIMITS: dict[str, Callable[[str], object]] = {  # beyond those that imgtool declares
    "--version": _version,
    "--security-counter": lambda text: text if text.lower() == "auto" else WORD(text),
    "--dependencies": _dependencies,
    "--header-size": whole_number(image_format.HEADER.size, 0xFFFF),
    "--slot-size": whole_number(1, image_files.MOST_BYTES),
    "--max-sectors": whole_number(0, 1 << 20),
    "--boot-record": _boot_record,
    "--endian": _only("little", "the image checker reads no other order"),
    "--compression": _only("disabled", "MCUboot gives a hook no way to decompress an image"),
}


def _declaration(name: str, option: click.Option) -> dict[str, Any]:
    if option.is_flag:
        return {"action": "store_true"}
    declared: dict[str, Any] = {"required": option.required, "metavar": "V"}
    if isinstance(option.type, click.Choice):
        declared |= {"type": str.lower, "choices": option.type.choices, "metavar": None}
    elif option.type.name == "integer":
        declared |= {"type": WORD}
    if option.nargs > 1:
        declared |= {"nargs": option.nargs}
    if option.multiple:
        declared |= {"action": "append", "default": []}
    return declared | ({"type": LIMITS[name]} if name in LIMITS else {})


def add_the_rest(parser: ArgumentParser) -> None:
    """Those that the parser does not have yet. `passed_on` hands them to imgtool."""
    group = parser.add_argument_group("as in `imgtool sign`")
    rest = sorted(OPTIONS.keys() - parser._option_string_actions.keys())
    for name in rest:
        meaning = (OPTIONS[name].help or "").replace("%", "%%")
        group.add_argument(*OPTIONS[name].opts, help=meaning, **_declaration(name, OPTIONS[name]))
    parser.set_defaults(for_imgtool=[name for name in rest if name not in HANDLED_HERE])


def value_of(arguments: Namespace, name: str) -> Any:
    return getattr(arguments, name[2:].replace("-", "_"))


def passed_on(arguments: Namespace) -> Iterator[str]:
    for name in arguments.for_imgtool:
        value, option = value_of(arguments, name), OPTIONS[name]
        for each in value if option.multiple else [value]:
            if each is True:
                yield name
            elif each is not None and each is not False:
                yield from [name, *each] if option.nargs > 1 else [f"{name}={each}"]


def _text_or_hex(text: str) -> bytes:
    return bytes.fromhex(text[2:]) if text.startswith("0x") else os.fsencode(text)


def custom_tlvs(arguments: Namespace, reserved: set[int]) -> dict[int, bytes]:
    tlvs: dict[int, bytes] = {}
    readers: dict[str, Callable[[str], bytes]] = {
        "--custom-tlv": _text_or_hex,
        "--custom-tlv-file": lambda name: read_at_most(Path(name), MIB),
    }
    for option, read in readers.items():
        for name, text in value_of(arguments, option):
            try:
                kind, value = VENDOR_TYPE(name), read(text)
            except (ArgumentTypeError, ValueError) as cause:
                raise UsageError(f"{option} {name}: {cause}") from None
            if kind in tlvs or kind in reserved:
                raise UsageError(f"{option} {name}: the image has a TLV of that type already")
            tlvs[kind] = value
    return tlvs
