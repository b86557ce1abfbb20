"""check an MCUboot image's post-quantum signature, and all that MCUboot checks"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import Failure
from mupq.commands import image_options
from mupq.signing import InvalidSignature, PublicKey, image_files, image_mcuboot, key_files
from mupq.signing.image_format import McubootImage


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="PUB", type=Path, help="the public key")
    add("image", metavar="IMAGE", type=Path, help="as a binary, Intel HEX or S-records")
    image_options.add_classical_key(parser, "check this classical key's signature too")


def run(arguments: Namespace) -> None:
    key = key_files.read(arguments.signer, PublicKey.load)
    classical = image_options.classical_key(arguments)
    data = image_files.read_signed(arguments.image)
    try:
        image = McubootImage.parse(data)
        if image.signer() != (key.scheme, key.fingerprint):
            raise Failure(
                "wrong key: it names the {} key {}".format(*image.signer())
                + f", and {arguments.signer} is the {key.scheme} key {key.fingerprint}"
            )
        key.verify(image.signature(), image.statement())
    except InvalidSignature:
        raise Failure(
            f"{arguments.image}: the signature does not hold, so it has changed"
        ) from None
    except (ValueError, Failure) as cause:
        raise Failure(f"{arguments.image}: {cause}") from None
    try:
        image_mcuboot.check(image, classical)
    except ValueError as cause:
        raise Failure(f"{arguments.image}: {cause}, so MCUboot would refuse it") from None
    counter = "none" if image.security_counter is None else image.security_counter
    print(
        f"{arguments.image}: good signature, {key.scheme}, key {key.fingerprint}, "
        f"version {image.version}, security counter {counter}"
    )
    if image_mcuboot.has_classical_signature(image):
        print(
            "Its classical signature", "is good." if classical else "is not checked without --key."
        )
