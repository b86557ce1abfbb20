"""check an MCUboot image's post-quantum signature, and its hash"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import Failure
from mupq.signing import InvalidSignature, PublicKey, image_files, key_files
from mupq.signing.image_format import Image


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="PUB", type=Path, help="the public key")
    add("image", metavar="IMAGE", type=Path, help="as .hex, or else as a binary")
    add("-k", "--key", metavar="FILE", type=Path, help="check this classical key's signature too")


def run(arguments: Namespace) -> bool:
    key = key_files.read(arguments.signer, PublicKey.load)
    classical = image_files.classical_key(arguments.key) if arguments.key else None
    data = image_files.read(arguments.image).data
    try:
        image = Image.parse(data)
        if image.signer() != (key.scheme, key.fingerprint):
            raise Failure(
                "wrong key: it names the {} key {}".format(*image.signer())
                + f", and {arguments.signer} is the {key.scheme} key {key.fingerprint}"
            )
        key.verify(image.signature(), image.statement())
        image_files.check_with_imgtool(image, classical)
    except InvalidSignature:
        raise Failure(
            f"{arguments.image}: the signature does not hold, so it has changed"
        ) from None
    except (ValueError, Failure) as cause:
        raise Failure(f"{arguments.image}: {cause}") from None
    counter = "none" if image.security_counter is None else image.security_counter
    print(
        f"{arguments.image}: good signature, {key.scheme}, key {key.fingerprint}, "
        f"version {image.version}, security counter {counter}"
    )
    if image_files.has_classical_signature(image):
        print(
            "Its classical signature", "is good." if classical else "is not checked without --key."
        )
    return True
