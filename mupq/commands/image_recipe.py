"""From the arguments of `image sign` to all that an image is made of, but for its signatures."""

import sys
from argparse import Namespace
from dataclasses import replace

from mupq.base.errors import UsageError
from mupq.building import levels
from mupq.commands import image_options, imgtool_options
from mupq.model.firmware_files import MCUBOOT_MAGIC
from mupq.signing import PublicKey, image_files, image_format, key_files
from mupq.signing.image_classical import ClassicalKey
from mupq.signing.image_encryption import DeviceKey

FOR_ENCRYPTION = "--clear", "--encrypt-keylen", "--hmac-sha", "--save-enctlv"


def firmware(arguments: Namespace) -> image_files.Contents:
    path, header = arguments.input, arguments.header_size
    found = image_files.read(path)
    if found.data.startswith(MCUBOOT_MAGIC):
        raise UsageError(f"{path} is an image already: give the firmware that it was made from")
    if not arguments.pad_header and len(found.data) <= header:
        raise UsageError(f"{path} has nothing behind the room for the header")
    if not arguments.pad_header and any(found.data[:header]):
        raise UsageError(
            f"{path} does not start with {header} zeros for the header: --pad-header adds them"
        )
    if arguments.pad_header and found.address is not None and found.address < header:
        raise UsageError(f"{path} starts at {found.address:#x}, so no header fits before it")
    return found


def _classical(arguments: Namespace) -> ClassicalKey | None:
    if arguments.key and arguments.fix_sig_pubkey:
        raise UsageError("--key and --fix-sig-pubkey both name the classical key: give one")
    key = image_options.classical_key(arguments)
    if arguments.fix_sig_pubkey:
        key = replace(key_files.read(arguments.fix_sig_pubkey, ClassicalKey.load), secret=None)
    if arguments.pure and not (key and key.algorithm.can_be_pure):
        raise UsageError("--pure needs a classical key for Ed25519")
    if arguments.sig_out and not key:
        raise UsageError("--sig-out is for the classical signature, and there is no such key")
    return key


def _shas(arguments: Namespace, scheme: str, classical: ClassicalKey | None) -> tuple[int, str]:
    """That of our signature, and imgtool's --sha. With 256 or auto, the key decides the latter."""
    allowed = ["512"] if arguments.pure else classical.shas if classical else ["256", "384", "512"]
    ours = levels.shas_for(scheme)
    if arguments.sha == "256":
        return 256, "auto"
    if arguments.sha == "auto":
        return 384 if allowed[0] == "384" and 384 in ours else ours[0], "auto"
    if arguments.sha not in allowed:
        raise UsageError(
            f"--sha {arguments.sha} chooses MCUboot's own hash, and imgtool has only "
            f"{' or '.join(allowed)} for that classical signature"
        )
    return min(int(arguments.sha), max(ours)), "auto" if arguments.pure else arguments.sha


def _warn_of_idle_options(arguments: Namespace, classical: ClassicalKey | None) -> None:
    """imgtool takes them, and so build systems pass them."""
    needs = dict.fromkeys([] if arguments.encrypt else FOR_ENCRYPTION, "--encrypt")
    if not classical:
        needs["--public-key-format"] = "a classical key"
    if not (classical and classical.algorithm.may_be_padded):
        needs["--pad-sig"] = "a key for ECDSA"
    for name, need in needs.items():
        if imgtool_options.value_of(arguments, name):
            print(f"warning: {name} has no effect without {need}", file=sys.stderr)


def recipe(arguments: Namespace, body: bytes, key: PublicKey) -> image_files.Recipe:
    classical = _classical(arguments)
    _warn_of_idle_options(arguments, classical)
    ours, theirs = _shas(arguments, key.scheme, classical)
    reserved = {image_format.SIGNATURE, *image_format.digest_tlvs(ours)}
    return image_files.Recipe(
        body,
        key,
        [*imgtool_options.passed_on(arguments), f"--sha={theirs}"],
        imgtool_options.custom_tlvs(arguments, reserved),
        ours,
        classical,
        arguments.encrypt and key_files.read(arguments.encrypt, DeviceKey.load),
    )
