"""The key with which a device decrypts images. imgtool encrypts them, and has no way back."""

from dataclasses import dataclass, replace
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, hmac
from cryptography.hazmat.primitives.asymmetric import ec, padding, x25519
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from imgtool.image import IMAGE_F, TLV_VALUES

from mupq.signing import image_classical, passphrases
from mupq.signing.image_format import McubootImage

KEY_BYTES = {IMAGE_F["ENCRYPTED_AES128"]: 16, IMAGE_F["ENCRYPTED_AES256"]: 32}  # by flag
WRAPPINGS: dict[str, dict[int, hashes.HashAlgorithm]] = {  # the TLVs for each kind of key
    "RSA with 2048 bits": {TLV_VALUES["ENCRSA2048"]: hashes.SHA256()},
    "ECDSA on secp256r1": {TLV_VALUES["ENCEC256"]: hashes.SHA256()},
    "X25519": {
        TLV_VALUES["ENCX25519"]: hashes.SHA256(),
        TLV_VALUES["ENCX25519_SHA512"]: hashes.SHA512(),
    },
}
TLVS = {TLV_VALUES["ENCKW"], *(kind for kinds in WRAPPINGS.values() for kind in kinds)}


def key_bytes(image: McubootImage) -> int:
    """Of its AES key, or 0 if it is not marked as encrypted."""
    return max((size for flag, size in KEY_BYTES.items() if image.header.flags & flag), default=0)


def _aes_ctr(key: bytes, data: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.CTR(bytes(16))).decryptor().update(data)


@dataclass(frozen=True, repr=False)
class DeviceKey:
    public: Any
    secret: Any  # or None

    @classmethod
    def load(cls, data: bytes, passphrase: passphrases.Passphrase = None) -> "DeviceKey":
        """From PEM or DER. Raises ValueError, with the cause."""
        key = cls(*image_classical.pair_in(data, passphrase))
        if (name := image_classical.name_of(key.public)) not in WRAPPINGS:
            raise ValueError(
                f"it is a key for {name}, and MCUboot's encryption needs RSA with 2048 bits, P-256 "
                "or X25519"
            )
        return key

    def _shared_with(self, point: bytes) -> bytes:
        if isinstance(self.secret, x25519.X25519PrivateKey):
            return self.secret.exchange(x25519.X25519PublicKey.from_public_bytes(point))
        theirs = ec.EllipticCurvePublicKey.from_encoded_point(self.secret.curve, point)
        return bytes(self.secret.exchange(ec.ECDH(), theirs))

    def _unwrapped(self, value: bytes, sha: hashes.HashAlgorithm, size: int) -> bytes:
        if not hasattr(self.secret, "exchange"):
            return bytes(self.secret.decrypt(value, padding.OAEP(padding.MGF1(sha), sha, None)))
        tag_at = -size - sha.digest_size  # behind the sender's point, and before the key
        derived = HKDF(sha, size + sha.digest_size, None, b"MCUBoot_ECIES_v1").derive(
            self._shared_with(value[:tag_at])
        )
        (tag := hmac.HMAC(derived[size:], sha)).update(value[-size:])
        tag.verify(value[tag_at:-size])
        return _aes_ctr(derived[:size], value[-size:])

    def decrypted(self, image: McubootImage) -> McubootImage:
        """As in MCUboot, the first TLV for this kind of key counts."""
        wrappings = WRAPPINGS[image_classical.name_of(self.public)]
        start, end = image.header.header_bytes, image.header.header_bytes + image.header.body_bytes
        tlvs = (x for x in (*image.protected, *image.unprotected()) if x.type in wrappings)
        try:
            kind, _, value = next(tlvs)
            key = self._unwrapped(value, wrappings[kind], key_bytes(image))
            body = _aes_ctr(key, image.data[start:end])
        except (StopIteration, ValueError, InvalidSignature):
            raise ValueError("it is encrypted for another key, or its key is damaged") from None
        return replace(image, data=image.data[:start] + body + image.data[end:])
