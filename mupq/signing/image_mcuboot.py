"""What MCUboot asks of an image once our hook has passed it. `imgtool verify` asks less.

The rules are those of its default settings, in a build for the given classical key or for none, and
for the kind of image: its hash, a pure signature, a whole public key, and encryption. Where its
versions or its back ends differ, they are the stricter ones, except that they take the zeros of
--pad-sig. A refusal is a ValueError.
"""

import hashlib
from dataclasses import dataclass, replace

from imgtool.image import IMAGE_F, TLV_VALUES

from mupq.signing import image_encryption
from mupq.signing.image_classical import ALGORITHMS, ClassicalKey
from mupq.signing.image_format import McubootImage, Tlv

SIGNATURES = {TLV_VALUES[x.signature_tlv] for x in ALGORITHMS.values()}
OLD_ECDSA = 0x21  # on P-224, which imgtool no longer names
KEYHASH, PUBKEY, PURE = (TLV_VALUES[name] for name in ("KEYHASH", "PUBKEY", "SIG_PURE"))
HASHES = {sha: TLV_VALUES[f"SHA{sha}"] for sha in ("256", "384", "512")}
MAY_BE_UNPROTECTED = {
    OLD_ECDSA,
    KEYHASH,
    PUBKEY,
    *SIGNATURES,
    *HASHES.values(),
    *image_encryption.TLVS,
}
REFUSED_FLAGS = "NON_BOOTABLE", "COMPRESSED_"  # the latter by any with our hook


@dataclass(frozen=True)
class Build:
    """The settings of MCUboot that an image is for."""

    sha: str
    is_pure: bool
    has_whole_key: bool

    @classmethod
    def of(cls, tlvs: list[Tlv], key: ClassicalKey | None) -> "Build":
        kinds = {x.type for x in tlvs}
        is_pure = [x.value for x in tlvs if x.type == PURE][:1] == [b"\1"]
        is_pure &= not key or key.algorithm.can_be_pure
        shas = ["512"] if is_pure else replace(key, secret=None).shas if key else list(HASHES)
        sha = next((x for x in shas if HASHES[x] in kinds), shas[0])
        return cls(sha, is_pure, kinds & {KEYHASH, PUBKEY} == {PUBKEY})

    def unusual(self) -> list[str]:
        settings = {
            f"SHA-{self.sha}": self.sha != "256",
            "pure signatures": self.is_pure,
            "a whole public key in the image": self.has_whole_key,
        }
        return [name for name, is_set in settings.items() if is_set]


def has_classical_signature(image: McubootImage) -> bool:
    return any(x.type in SIGNATURES for x in image.unprotected())


def _check_signature(message: bytes, tlvs: list[Tlv], key: ClassicalKey, build: Build) -> None:
    """A signature counts if a TLV since the one before names the key, and the last such decides.
    MCUboot compares only as many bytes as a KEYHASH has."""
    naming, expected = "PUBKEY" if build.has_whole_key else "KEYHASH", key.public_der()
    if not build.has_whole_key:
        expected = hashlib.new(f"sha{build.sha}", expected).digest()
    is_named, verdicts = False, []
    for kind, _, value in tlvs:
        if kind == TLV_VALUES[naming]:
            if len(value) > len(expected):
                raise ValueError(f"its {naming} is too long")
            is_named = value == expected if build.has_whole_key else expected.startswith(value)
        elif kind == TLV_VALUES[key.algorithm.signature_tlv] and is_named:
            if not key.algorithm.allows(len(value)):
                raise ValueError("its classical signature has a wrong length")
            verdicts.append(key.has_signed(message, value))
            is_named = False
    if not verdicts:
        raise ValueError(f"it has no classical signature whose {naming} names that key")
    if not verdicts[-1]:
        raise ValueError("its classical signature is wrong")


def check(image: McubootImage, key: ClassicalKey | None) -> Build:
    """The image must be in the clear. Every copy of the hash in it must be right."""
    for name, flag in IMAGE_F.items():
        if image.header.flags & flag and name.startswith(REFUSED_FLAGS):
            raise ValueError(f"it has the flag {name}")
    unprotected = image.unprotected()
    build = Build.of(tlvs := [*image.protected, *unprotected], key)
    for tlv in unprotected:
        if tlv.type not in MAY_BE_UNPROTECTED and not (tlv.type == PURE and build.is_pure):
            raise ValueError(f"it has an unprotected TLV of the type {tlv.type:#06x}")
    if image_encryption.key_bytes(image) and not {x.type for x in tlvs} & image_encryption.TLVS:
        raise ValueError("it has the flag of an encrypted image, but no key")
    payload = image.data[: image.signed_bytes]
    digest = hashlib.new(f"sha{build.sha}", payload).digest()
    if (stored := {x.value for x in tlvs if x.type == HASHES[build.sha]}) != {digest}:
        raise ValueError("its hash is wrong" if stored else f"it has no SHA{build.sha} hash")
    if key:
        _check_signature(payload if build.is_pure else digest, tlvs, key, build)
    return build
