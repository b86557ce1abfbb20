"""make an MCUboot image with a post-quantum signature"""

import base64
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.base.files import lines_of
from mupq.base.outputs import Kind, Outputs
from mupq.commands import key_options, output_options
from mupq.signing import (
    InvalidSignature,
    PrivateKey,
    PublicKey,
    armour,
    image_files,
    image_format,
    key_files,
)

SWITCHES = {  # imgtool's, like the numbers
    "--pad-header": "put the header before IN, which otherwise starts with that many zeros",
    "--pad": "fill the slot, and mark the image as an update",
    "--test": "likewise, as one that is reverted unless the application confirms it",
    "--confirm": "likewise, as one that is confirmed",
    "--overwrite-only": "MCUboot does not swap, so the slot's trailer is smaller",
}
NUMBERS = {
    ("-H", "--header-size"): "of the header with its padding",
    ("-S", "--slot-size"): "which the image and MCUboot's trailer must fit",
    ("--align",): "the flash's unit of writing (default: 1)",
    ("--max-align",): "the largest such unit of both slots",
    ("-M", "--max-sectors"): "that the trailer allows for (default: 128)",
    ("-x", "--hex-addr"): "where OUT.hex starts",
    ("-L", "--load-addr"): "in RAM, for an image that is copied there",
    ("-F", "--rom-fixed"): "the address in flash that the image is built for",
}
TEXTS = {
    ("-v", "--version"): "major.minor.revision+build",
    ("-s", "--security-counter"): "a device refuses a lower one; auto derives it from the version",
    ("-d", "--dependencies"): 'on other images, as in "(1, 2.0.0)"',
    ("-R", "--erased-val"): "what erased flash reads as: 0xff or 0",
}
REQUIRED = "--version", "--header-size", "--slot-size"
STATEMENT = Kind(
    "statement to sign",
    lambda x: x.stat().st_size == 96 and x.read_bytes().startswith(image_format.DOMAIN),
)


def number(text: str) -> int:
    with suppress(ValueError):
        if 0 <= (value := int(text, 0)) < 2**32:
            return value
    raise ArgumentTypeError(f"{text!r} is not a number of 32 bits, such as 512 or 0x200")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="KEY", type=Path, help="the secret key; in two steps, the public one")
    add("input", metavar="IN", type=Path, help="the firmware, as .hex or else as a binary")
    add("output", metavar="OUT", type=output_options.file, help="the image, likewise")
    for names, meaning in TEXTS.items():
        add(*names, metavar="V", required=names[-1] in REQUIRED, help=meaning)
    for flags, meaning in NUMBERS.items():
        add(*flags, metavar="N", type=number, required=flags[-1] in REQUIRED, help=meaning)
    for name, meaning in SWITCHES.items():
        add(name, action="store_true", help=meaning)
    add(
        "--custom-tlv",
        nargs=2,
        action="append",
        default=[],
        metavar=("TYPE", "VALUE"),
        help="a protected field of yours: text, or hex after 0x",
    )
    add("-k", "--key", metavar="FILE", type=Path, help="a classical key of imgtool's, for a hybrid")
    step = parser.add_mutually_exclusive_group().add_argument
    step("--vector-to-sign", choices=["payload"], help="step 1: OUT gets the bytes to be signed")
    step("--fix-sig", metavar="FILE", type=Path, help="step 2: attach their signature from FILE")
    key_options.add_deterministic(parser)
    key_options.add_passphrase(parser)
    output_options.add_force(parser)


def _for_imgtool(arguments: Namespace) -> Iterator[str]:
    for name in *(x[-1] for x in (*TEXTS, *NUMBERS)), *SWITCHES:
        value = getattr(arguments, name[2:].replace("-", "_"))
        if value is not None and value is not False:
            yield name if value is True else f"{name}={value}"


def _custom_tlvs(arguments: Namespace) -> dict[int, bytes]:
    tlvs: dict[int, bytes] = {}
    for name, text in arguments.custom_tlv:
        try:
            kind = number(name)
            value = bytes.fromhex(text[2:]) if text.startswith("0x") else os.fsencode(text)
        except (ArgumentTypeError, ValueError) as cause:
            raise UsageError(f"--custom-tlv {name}: {cause}") from None
        if kind in tlvs or kind == image_format.SIGNATURE:
            raise UsageError(f"--custom-tlv {name}: the image has a TLV of that type already")
        tlvs[kind] = value
    return tlvs


def _firmware(arguments: Namespace) -> image_files.Contents:
    path, header = arguments.input, arguments.header_size
    firmware = image_files.read(path)
    if firmware.data.startswith(b"\x7fELF"):
        raise UsageError(f"{path} is an ELF file: make a .bin or .hex of it with objcopy")
    if firmware.data.startswith(image_format.MAGIC.to_bytes(4, "little")):
        raise UsageError(f"{path} is an image already: give the firmware that it was made from")
    if len(firmware.data) <= (0 if arguments.pad_header else header):
        raise UsageError(f"{path} is empty, or has nothing behind the room for the header")
    if not arguments.pad_header and any(firmware.data[:header]):
        raise UsageError(
            f"{path} does not start with {header} zeros for the header: --pad-header adds them"
        )
    if arguments.pad_header and firmware.address is not None and firmware.address < header:
        raise UsageError(f"{path} starts at {firmware.address:#x}, so no header fits before it")
    return firmware


def _check_options(arguments: Namespace) -> None:
    in_two_steps = arguments.vector_to_sign or arguments.fix_sig
    if in_two_steps and (arguments.deterministic or key_options.source_of(arguments, "passphrase")):
        raise UsageError("in two steps no secret key is used, so neither are its options")
    if not 0 < arguments.slot_size <= image_files.MOST_BYTES:
        raise UsageError(f"--slot-size must be from 1 to {image_files.MOST_BYTES:#x}")
    if arguments.hex_addr is not None and not (
        image_files.is_hex(arguments.output) or in_two_steps
    ):
        raise UsageError("--hex-addr needs an OUT that ends in .hex")
    if arguments.key:
        image_files.check_classical_key(arguments.key)


def _attached(path: Path, scheme: str) -> bytes:
    """As `sigm4 sign` writes it, or raw, or in base64 as imgtool takes it."""

    def parse(data: bytes) -> bytes:
        size = armour.size_of("signature", scheme)
        with suppress(ValueError):
            if len(decoded := base64.b64decode("".join(lines_of(data)), validate=True)) == size:
                return decoded
        if b"SIGM4" in data[:80].replace(b"\0", b""):
            return armour.parse(data, "signature", scheme).raw
        armour.check_size("signature", scheme, data)
        return data

    return key_files.read(path, parse)


def run(arguments: Namespace) -> bool:
    _check_options(arguments)
    firmware, secret = _firmware(arguments), None
    inputs = (
        arguments.signer,
        arguments.input,
        arguments.key,
        arguments.fix_sig,
        arguments.passphrase_file,
    )
    kind = STATEMENT if arguments.vector_to_sign else image_files.IMAGE
    output = Outputs(arguments.force, inputs).claim(arguments.output, kind)
    if arguments.vector_to_sign or arguments.fix_sig:
        public = key_files.read(arguments.signer, PublicKey.load)
    else:
        secret = key_options.secret_key(arguments.signer, arguments)
        public = secret.public_key()
    recipe = image_files.Recipe(
        firmware, public, list(_for_imgtool(arguments)), _custom_tlvs(arguments)
    )
    with key_options.usage_errors():
        made = statement = recipe.statement()
        if not arguments.vector_to_sign:
            signature = _signature(arguments, statement, public, secret)
            made = recipe.image(signature, image_files.is_hex(arguments.output), arguments.key)
    output.write(made)
    output_options.announce(output)
    if secret:
        key_files.warn_if_exposed(arguments.signer)
    return True


def _signature(
    arguments: Namespace, statement: bytes, public: PublicKey, secret: PrivateKey | None
) -> bytes:
    if secret:
        return secret.sign(statement, deterministic=arguments.deterministic)
    signature = _attached(arguments.fix_sig, public.scheme)
    try:
        public.verify(signature, statement)
    except InvalidSignature:
        raise Failure(
            f"{arguments.fix_sig} does not hold: it must be made with that key and no context, and "
            "the firmware and the options must be those of the first step"
        ) from None
    return signature
