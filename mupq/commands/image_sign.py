"""make an MCUboot image with a post-quantum signature"""

import base64
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import BadValue, Failure, UsageError
from mupq.base.outputs import Outputs
from mupq.commands import image_options, image_recipe, imgtool_options, key_options, output_options
from mupq.model.firmware_files import ADDRESSES, RECORDS, Form, form_named
from mupq.signing import InvalidSignature, PrivateKey, PublicKey, forms, image_files, key_files
from mupq.signing.image_files import Recipe

AS_BEFORE = "and the firmware and the options must be those of the first step"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="KEY", type=Path, help="the secret key; in steps, the public one")
    add("input", metavar="IN", type=Path, help="the firmware: a binary, Intel HEX or S-records")
    add("output", metavar="OUT", type=output_options.file, help="the image: .hex, .srec or binary")
    image_options.add_classical_key(parser, "for a hybrid: a classical key; in steps, a public one")
    add(
        "--sha",
        choices=imgtool_options.OPTIONS["--sha"].type.choices,  # type: ignore[attr-defined]
        default="auto",
        help="MCUboot's hash, and above level 2 our digest too; by default each suits its key",
    )
    add(
        "--vector-to-sign",
        choices=["payload", "digest"],
        help="OUT gets the bytes for the first signature that is missing, or their digest",
    )
    add(
        "--fix-sig",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a signature that was made elsewhere; of two, the post-quantum one comes first",
    )
    add("--fix-sig-pubkey", metavar="FILE", type=Path, help="the same as a public --key")
    output_options.add_file(parser, "--sig-out", "FILE", "gets the classical signature in base64")
    add(
        "-E",
        "--encrypt",
        metavar="FILE",
        type=key_options.existing_file,
        help="for the device that has this key",
    )
    key_options.add_deterministic(parser)
    key_options.add_passphrase(parser)
    output_options.add_force(parser)
    imgtool_options.add_the_rest(parser)


def _check_output(arguments: Namespace) -> None:
    if form_named(arguments.output) is Form.ELF:
        raise UsageError(f"an image is no ELF file: let {arguments.output} end in .img or .hex")
    if arguments.hex_addr is not None and not (
        form_named(arguments.output) in RECORDS or arguments.vector_to_sign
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


def _keys(arguments: Namespace, firmware: bytes) -> tuple[PublicKey, PrivateKey | None]:
    in_steps = arguments.vector_to_sign or arguments.fix_sig
    if in_steps and key_files.read(arguments.signer, forms.labelled).kind != "secret key":
        if arguments.deterministic or key_options.source_of(arguments, "passphrase"):
            raise UsageError("with a public KEY no secret key is used, so neither are its options")
        return key_files.read(arguments.signer, PublicKey.load), None
    secret = key_options.secret_key(arguments.signer, arguments)
    if secret.private_bytes_raw() in firmware:
        raise UsageError(f"{arguments.input} holds the SECRET key that is to sign it")
    return secret.public_key(), secret


def _our_signature(arguments: Namespace, recipe: Recipe, secret: PrivateKey | None) -> bytes:
    """The classical signature covers it, so if that is made elsewhere, each step needs the same."""
    statement = recipe.statement()
    if secret and not (arguments.vector_to_sign or arguments.fix_sig):
        return secret.sign(statement, deterministic=arguments.deterministic)
    if secret:
        try:
            return secret.sign(statement, deterministic=True)
        except BadValue as cause:
            raise UsageError(
                f"{cause}, and each step needs the same signature: give the public key, and sign "
                "what the first step writes with `sigm4 sign`"
            ) from None
    signature = key_files.read_signature(arguments.fix_sig[0], recipe.key).raw
    try:
        recipe.key.verify(signature, statement)
    except InvalidSignature:
        raise Failure(
            f"{arguments.fix_sig[0]} does not hold: it must be made with that key and no context, "
            + AS_BEFORE
        ) from None
    return signature


def _their_signature(arguments: Namespace, recipe: Recipe, ours: bytes, given: list[Path]) -> bytes:
    if not (key := recipe.classical):
        return b""
    message = recipe.payload(ours) if arguments.pure else recipe.digest(ours)
    if key.secret:
        signature = key.sign(message)
    elif not given:
        raise UsageError(
            f"{arguments.key or arguments.fix_sig_pubkey} is a public key: give the secret one, or "
            "get what it is to sign with --vector-to-sign and add its signature with --fix-sig"
        )
    elif not (signature := key_files.read(given[0], lambda x: key.signature_in(x, message))):
        raise Failure(
            f"{given[0]} does not hold: it must be the classical key's signature of the "
            f"{'payload' if arguments.pure else 'digest'}, raw or in base64, {AS_BEFORE}"
        )
    return signature.ljust(key.algorithm.most_bytes, b"\0") if arguments.pad_sig else signature


def _vector(arguments: Namespace, recipe: Recipe, secret: PrivateKey | None) -> tuple[bytes, str]:
    """With the key that is to sign it."""
    wants_digest = arguments.vector_to_sign == "digest"
    if not (secret or arguments.fix_sig):
        if wants_digest:
            raise UsageError("the post-quantum key signs first, and needs --vector-to-sign payload")
        return recipe.statement(), "post-quantum"
    if wants_digest and arguments.pure:
        raise UsageError("--pure signs no digest, and needs --vector-to-sign payload")
    if arguments.boot_record and not recipe.classical:
        raise UsageError("--boot-record names the classical key: give the public one as --key")
    ours = _our_signature(arguments, recipe, secret)
    return recipe.digest(ours) if wants_digest else recipe.payload(ours), "classical"


def run(arguments: Namespace) -> None:
    _check_output(arguments)
    firmware = image_recipe.firmware(arguments)
    inputs = (
        *(arguments.signer, arguments.input, arguments.key, arguments.fix_sig_pubkey),
        *(arguments.encrypt, arguments.passphrase_file, arguments.key_passphrase_file),
        *(*arguments.fix_sig, *(Path(name) for _, name in arguments.custom_tlv_file)),
    )
    outputs = Outputs(arguments.force, inputs)
    public, secret = _keys(arguments, firmware.data)
    recipe = image_recipe.recipe(arguments, firmware.data, public)
    given = arguments.fix_sig[0 if secret else 1 :]  # for the classical key
    takes_one = recipe.classical and not recipe.classical.secret and not arguments.vector_to_sign
    if extra := given[1 if takes_one else 0 :]:
        raise UsageError(
            f"--fix-sig {extra[0]} is one too many: the last step takes a signature for each "
            "public key, which are KEY and --key, and --vector-to-sign leaves one to be made"
        )
    if arguments.vector_to_sign:
        vector, whose = _vector(arguments, recipe, secret)
        files = {outputs.claim(arguments.output, image_files.VECTOR.or_exactly(vector)): vector}
        print(f"The {whose} key is to sign these {len(vector):,} bytes.", file=sys.stderr)
    else:
        output = outputs.claim(arguments.output, image_files.IMAGE)
        ours = _our_signature(arguments, recipe, secret)
        theirs = _their_signature(arguments, recipe, ours, given)
        files = {output: _as_named(recipe.image(ours, theirs), firmware, arguments)}
        if arguments.sig_out:
            files[outputs.claim(arguments.sig_out, image_files.SIG_OUT)] = base64.b64encode(theirs)
    for output, data in files.items():
        output.write(data)
    output_options.announce(*files)
    if secret:
        key_files.warn_if_exposed(arguments.signer)
