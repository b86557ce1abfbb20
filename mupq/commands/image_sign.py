"""make an MCUboot image with a post-quantum signature"""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.base.outputs import Outputs
from mupq.commands import image_options, key_options, output_options
from mupq.commands.options import whole_number
from mupq.model.firmware_files import ADDRESSES, MCUBOOT_MAGIC, RECORDS, Form, form_named
from mupq.signing import (
    InvalidSignature,
    PrivateKey,
    PublicKey,
    image_files,
    image_format,
    key_files,
)

SWITCHES = {  # imgtool's, like the values
    "--pad-header": "put the header before IN, which otherwise starts with that many zeros",
    "--pad": "fill the slot, and mark the image as an update",
    "--test": "likewise, as one that is reverted unless the application confirms it",
    "--confirm": "likewise, as one that is confirmed",
    "--overwrite-only": "MCUboot does not swap, so the slot's trailer is smaller",
}
WORD = whole_number(0, 2**32 - 1)
VALUES = {
    ("-v", "--version"): (image_options.version, "major.minor.revision+build"),
    ("-s", "--security-counter"): (
        lambda text: text if text.lower() == "auto" else WORD(text),
        "a device can refuse a lower one; auto derives it from the version",
    ),
    ("-d", "--dependencies"): (image_options.dependencies, 'on other images, as in "(1, 2.0.0)"'),
    ("-R", "--erased-val"): (str.lower, "what erased flash reads as: 0xff or 0"),
    ("-H", "--header-size"): (
        whole_number(image_format.HEADER.size, 0xFFFF),
        "of the header with its padding",
    ),
    ("-S", "--slot-size"): (
        whole_number(1, image_files.MOST_BYTES),
        "which the image and MCUboot's trailer must fit",
    ),
    ("--align",): (WORD, "the flash's unit of writing (default: 1)"),
    ("--max-align",): (WORD, "the largest such unit of both slots"),
    ("-M", "--max-sectors"): (
        whole_number(0, 1 << 20),
        "that the trailer allows for (default: 128)",
    ),
    ("-L", "--load-addr"): (WORD, "in RAM, for an image that is copied there"),
    ("-F", "--rom-fixed"): (WORD, "the address in flash that the image is built for"),
}
REQUIRED = "--version", "--header-size", "--slot-size"
VENDOR_TYPE = whole_number(0xA0, 0xFFFE)  # of a TLV


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="KEY", type=Path, help="the secret key; in two steps, the public one")
    add("input", metavar="IN", type=Path, help="the firmware: a binary, Intel HEX or S-records")
    add("output", metavar="OUT", type=output_options.file, help="the image: .hex, .srec or binary")
    for names, (parse, meaning) in VALUES.items():
        add(*names, metavar="V", type=parse, required=names[-1] in REQUIRED, help=meaning)
    add("-x", "--hex-addr", metavar="V", type=WORD, help="where OUT.hex or OUT.srec starts")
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
    image_options.add_classical_key(parser, "a classical secret key, for a hybrid")
    step = parser.add_mutually_exclusive_group().add_argument
    step("--vector-to-sign", choices=["payload"], help="step 1: OUT gets the bytes to be signed")
    step("--fix-sig", metavar="FILE", type=Path, help="step 2: attach their signature from FILE")
    key_options.add_deterministic(parser)
    key_options.add_passphrase(parser)
    output_options.add_force(parser)


def _for_imgtool(arguments: Namespace) -> Iterator[str]:
    for name in *(x[-1] for x in VALUES), *SWITCHES:
        value = getattr(arguments, name[2:].replace("-", "_"))
        if value is not None and value is not False:
            yield name if value is True else f"{name}={value}"


def _custom_tlvs(arguments: Namespace) -> dict[int, bytes]:
    tlvs: dict[int, bytes] = {}
    for name, text in arguments.custom_tlv:
        try:
            kind = VENDOR_TYPE(name)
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
    if firmware.data.startswith(MCUBOOT_MAGIC):
        raise UsageError(f"{path} is an image already: give the firmware that it was made from")
    if not arguments.pad_header and len(firmware.data) <= header:
        raise UsageError(f"{path} has nothing behind the room for the header")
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
    if form_named(arguments.output) is Form.ELF:
        raise UsageError(f"an image is no ELF file: let {arguments.output} end in .img or .hex")
    if arguments.hex_addr is not None and not (
        form_named(arguments.output) in RECORDS or in_two_steps
    ):
        raise UsageError("--hex-addr needs an OUT that ends in .hex or .srec")


def _as_named(image: bytes, firmware: image_files.Contents, arguments: Namespace) -> bytes:
    form, address = form_named(arguments.output), arguments.hex_addr
    if form is None or form not in RECORDS:
        return image
    if address is None and firmware.address is not None:
        address = firmware.address - arguments.header_size * arguments.pad_header
    if address is None:
        raise UsageError(f"{arguments.output} needs --hex-addr, since a binary has no address")
    if address + len(image) > ADDRESSES:
        raise UsageError(f"from {address:#x} on, the image would pass 4 GiB: lower --hex-addr")
    return image_files.in_records(image, address, form)


def run(arguments: Namespace) -> None:
    _check_options(arguments)
    firmware, secret = _firmware(arguments), None
    inputs = (
        *(arguments.signer, arguments.input, arguments.key, arguments.fix_sig),
        *(arguments.passphrase_file, arguments.key_passphrase_file),
    )
    kind = image_files.STATEMENT if arguments.vector_to_sign else image_files.IMAGE
    output = Outputs(arguments.force, inputs).claim(arguments.output, kind)
    classical = image_options.classical_key(arguments)
    if classical and not classical.secret:
        raise UsageError(f"--key {arguments.key} is a public key, and signing needs the secret one")
    if arguments.vector_to_sign or arguments.fix_sig:
        public = key_files.read(arguments.signer, PublicKey.load)
    else:
        secret = key_options.secret_key(arguments.signer, arguments)
        public = secret.public_key()
        if secret.private_bytes_raw() in firmware.data:
            raise UsageError(f"{arguments.input} holds the SECRET key that is to sign it")
    recipe = image_files.Recipe(
        firmware.data, public, list(_for_imgtool(arguments)), _custom_tlvs(arguments)
    )
    made = statement = recipe.statement()
    if not arguments.vector_to_sign:
        signature = _signature(arguments, statement, public, secret)
        made = _as_named(recipe.image(signature, classical), firmware, arguments)
    output.write(made)
    output_options.announce(output)
    if secret:
        key_files.warn_if_exposed(arguments.signer)


def _signature(
    arguments: Namespace, statement: bytes, public: PublicKey, secret: PrivateKey | None
) -> bytes:
    if secret:
        return secret.sign(statement, deterministic=arguments.deterministic)
    signature = key_files.read_signature(arguments.fix_sig, public).raw
    try:
        public.verify(signature, statement)
    except InvalidSignature:
        raise Failure(
            f"{arguments.fix_sig} does not hold: it must be made with that key and no context, and "
            "the firmware and the options must be those of the first step"
        ) from None
    return signature
