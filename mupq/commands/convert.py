"""turn a key or signature file into raw bytes or a C array, or raw bytes into such a file"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from mupq.commands import key_files
from mupq.signing import PrivateKey, PublicKey, armour
from mupq.signing.armour import Armoured

BYTES_A_LINE = 16


def identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise ArgumentTypeError(f"{text!r} is not an identifier in C")
    return text


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="a key or a signature")
    add("output", metavar="OUTPUT", type=Path, help="gets mode 0600 if it is a secret key")
    add("--to", choices=["raw", "c", "text"], required=True, help="text is sigm4's own form")
    add("--scheme", help="INPUT is raw bytes of this scheme, whose size tells what they are")
    add("--name", type=identifier, help="of the C array (default: public_key, and so on)")
    add("--force", action="store_true", help="overwrite the output whatever it is")


def _from_raw(raw: bytes, scheme: str) -> Armoured:
    sizes = {armour.size_of(kind, scheme): kind for kind in armour.KINDS}
    if (kind := sizes.get(len(raw))) is None:
        known = ", ".join(f"a {kind} {size}" for size, kind in sizes.items())
        raise ValueError(f"it has {len(raw)} bytes; in {scheme}, {known}")
    if kind == "secret key":
        return armour.parse(PrivateKey.from_private_bytes(scheme, raw).private_bytes())
    return Armoured(kind, scheme, armour.fingerprint(raw) if kind == "public key" else "", raw)


def _from_text(data: bytes) -> Armoured:
    file = armour.parse(data)
    if file.kind != "signature":  # loading finds any damage
        (PrivateKey if file.kind == "secret key" else PublicKey).load(data)
    return file


def _c_array(file: Armoured, name: str | None) -> bytes:
    rows = (file.raw[at : at + BYTES_A_LINE] for at in range(0, len(file.raw), BYTES_A_LINE))
    lines = [
        f"/* A {file.kind} of {file.scheme}. */",
        "#include <stdint.h>",
        "",
        f"const uint8_t {name or file.kind.replace(' ', '_')}[{len(file.raw)}] = {{",
        *("   " + "".join(f" 0x{byte:02x}," for byte in row) for row in rows),
        "};",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def run(arguments: Namespace) -> bool:
    scheme = arguments.scheme
    file = key_files.read(
        arguments.input, lambda x: _from_raw(x, scheme) if scheme else _from_text(x)
    )
    key_files.refuse_to_lose(arguments.output, [arguments.input])
    forms = {"raw": file.raw, "text": bytes(file), "c": _c_array(file, arguments.name)}
    key_files.write_one(arguments.output, file.kind, forms[arguments.to], arguments.force)
    return True
