"""check an MCUboot image's post-quantum signature, and all that MCUboot checks"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.commands import image_options, key_options
from mupq.signing import (
    InvalidSignature,
    PublicKey,
    image_encryption,
    image_files,
    image_mcuboot,
    key_files,
)
from mupq.signing.image_encryption import DeviceKey
from mupq.signing.image_format import McubootImage


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("signer", metavar="PUB", type=Path, help="the public key")
    add("image", metavar="IMAGE", type=Path, help="as a binary, Intel HEX or S-records")
    image_options.add_classical_key(parser, "check this classical key's signature too")
    add("--decrypt", metavar="FILE", type=Path, help="the device's secret key for encrypted images")
    key_options.add_passphrase(parser, why="for --decrypt; default: ask")


def _device_key(arguments: Namespace) -> DeviceKey | None:
    if not arguments.decrypt:
        if key_options.source_of(arguments, "passphrase") is not None:
            raise UsageError("--passphrase-file and --passphrase-env need --decrypt")
        return None
    key = key_options.unlocked(arguments, arguments.decrypt, DeviceKey.load)[0]
    if not key.secret:
        raise UsageError(f"{arguments.decrypt} is a public key, and --decrypt needs the secret one")
    return key


def _holds(image: McubootImage, key: PublicKey) -> bool:
    try:
        key.verify(image.signature(), image.statement())
    except InvalidSignature:
        return False
    return True


def _signed_form(image: McubootImage, key: PublicKey, device: DeviceKey | None) -> McubootImage:
    """One for the primary slot has the flag of encryption, but is in the clear."""
    if _holds(image, key):
        return image
    if image_encryption.key_bytes(image):
        if not device:
            raise UsageError("the image is encrypted, so there is no verdict without --decrypt")
        if _holds(plain := device.decrypted(image), key):
            return plain
    raise Failure("the signature does not hold, so it has changed")


def run(arguments: Namespace) -> None:
    key = key_files.read(arguments.signer, PublicKey.load)
    classical, device = image_options.classical_key(arguments), _device_key(arguments)
    data = image_files.read_signed(arguments.image)
    try:
        stored = McubootImage.parse(data)
        if stored.signer() != (key.scheme, key.fingerprint):
            raise Failure(
                "wrong key: it names the {} key {}".format(*stored.signer())
                + f", and {arguments.signer} is the {key.scheme} key {key.fingerprint}"
            )
        image = _signed_form(stored, key, device)
    except (ValueError, Failure) as cause:
        raise Failure(f"{arguments.image}: {cause}") from None
    try:
        build = image_mcuboot.check(image, classical)
    except ValueError as cause:
        raise Failure(f"{arguments.image}: {cause}, so MCUboot would refuse it") from None
    counter = "none" if image.security_counter is None else image.security_counter
    print(
        f"{arguments.image}: good signature, {key.scheme}, key {key.fingerprint}, "
        f"version {image.version}, security counter {counter}, SHA-{image.sha}"
    )
    if image_mcuboot.has_classical_signature(image):
        print(
            "Its classical signature", "is good." if classical else "is not checked without --key."
        )
    if image is stored and image_encryption.key_bytes(image):
        print(
            "It is marked as encrypted but is in the clear, so it boots only in the primary slot."
        )
    elif image is stored and device:
        print("It is not encrypted.")
    if settings := build.unusual():
        print(f"MCUboot must be built for {' and for '.join(settings)}.")
