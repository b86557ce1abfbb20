"""What MCUboot asks of an image once our hook has passed it. `imgtool verify` asks less.

The rules are those of its default settings, in a build for the given classical key or for none.
Where its versions or its back ends differ, they are the stricter ones. A refusal is a ValueError.
"""

import hashlib

from imgtool.image import IMAGE_F, TLV_VALUES

from mupq.signing.image_classical import ALGORITHMS, ClassicalKey
from mupq.signing.image_format import McubootImage, Tlv

SIGNATURES = {TLV_VALUES[x.signature_tlv] for x in ALGORITHMS.values()}
OLD_ECDSA = 0x21  # on P-224, which imgtool no longer names
MAY_BE_UNPROTECTED = {OLD_ECDSA, *SIGNATURES} | {
    TLV_VALUES[name]
    for name in (
        *("KEYHASH", "PUBKEY", "SHA256", "SHA384", "SHA512"),
        *("ENCRSA2048", "ENCKW", "ENCEC256", "ENCX25519"),
    )
}
REFUSED_FLAGS = "NON_BOOTABLE", "ENCRYPTED_", "COMPRESSED_"  # the last two by any with our hook


def has_classical_signature(image: McubootImage) -> bool:
    return any(x.type in SIGNATURES for x in image.unprotected())


def _digest(image: McubootImage, tlvs: list[Tlv], key: ClassicalKey | None) -> bytes:
    """Every copy of it in the image must be right. A hybrid with a P-384 key has only SHA-384."""
    kinds = {x.type for x in tlvs}
    is_long = kinds & {TLV_VALUES["SHA256"], TLV_VALUES["SHA384"]} == {TLV_VALUES["SHA384"]}
    name = key.algorithm.hash_tlv if key else "SHA384" if is_long else "SHA256"
    digest = hashlib.new(name, image.data[: image.signed_bytes]).digest()
    stored = {x.value for x in tlvs if x.type == TLV_VALUES[name]}
    if stored != {digest}:
        raise ValueError("its hash is wrong" if stored else f"it has no {name} hash")
    return digest


def _check_signature(digest: bytes, tlvs: list[Tlv], key: ClassicalKey) -> None:
    """A signature counts if a KEYHASH since the one before names the key, and the last such
    decides. MCUboot compares only as many bytes as the KEYHASH has."""
    expected, is_named, verdicts = key.key_hash(), False, []
    for kind, _, value in tlvs:
        if kind == TLV_VALUES["KEYHASH"]:
            if len(value) > len(expected):
                raise ValueError("its KEYHASH is too long")
            is_named = expected.startswith(value)
        elif kind == TLV_VALUES[key.algorithm.signature_tlv] and is_named:
            if len(value) not in key.algorithm.lengths:
                raise ValueError("its classical signature has a wrong length")
            verdicts.append(key.has_signed(digest, value))
            is_named = False
    if not verdicts:
        raise ValueError("it has no classical signature whose KEYHASH names that key")
    if not verdicts[-1]:
        raise ValueError("its classical signature is wrong")


def check(image: McubootImage, key: ClassicalKey | None) -> None:
    for name, flag in IMAGE_F.items():
        if image.header.flags & flag and name.startswith(REFUSED_FLAGS):
            raise ValueError(f"it has the flag {name}")
    unprotected = image.unprotected()
    for tlv in unprotected:
        if tlv.type not in MAY_BE_UNPROTECTED:
            raise ValueError(f"it has an unprotected TLV of the type {tlv.type:#06x}")
    tlvs = [*image.protected, *unprotected]
    digest = _digest(image, tlvs, key)
    if key:
        _check_signature(digest, tlvs, key)
