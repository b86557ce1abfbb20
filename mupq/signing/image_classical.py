"""The classical key of a hybrid image, and what MCUboot takes for a signature of it."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from mupq.base.files import text_of
from mupq.signing import foreign, passphrases

KINDS = "RSA with 2048 or 3072 bits, ECDSA on P-256 or P-384, or Ed25519"


@dataclass(frozen=True)
class Algorithm:
    """Each signs the image's digest. The two TLVs have imgtool's names."""

    signature_tlv: str
    hash_tlv: str
    lengths: Sequence[int]  # that MCUboot allows a signature
    parameters: Sequence[Any] = ()  # of cryptography's sign and verify
    key_format: PublicFormat = PublicFormat.SubjectPublicKeyInfo


def _rsa(bits: int) -> Algorithm:
    parameters = padding.PSS(padding.MGF1(hashes.SHA256()), 32), Prehashed(hashes.SHA256())
    return Algorithm(f"RSA{bits}", "SHA256", [bits // 8], parameters, PublicFormat.PKCS1)


def _ecdsa(digest: hashes.HashAlgorithm) -> Algorithm:
    return Algorithm("ECDSASIG", digest.name.upper(), range(129), [ec.ECDSA(Prehashed(digest))])


ALGORITHMS = {
    "RSA with 2048 bits": _rsa(2048),
    "RSA with 3072 bits": _rsa(3072),
    "ECDSA on secp256r1": _ecdsa(hashes.SHA256()),
    "ECDSA on secp384r1": _ecdsa(hashes.SHA384()),
    "Ed25519": Algorithm("ED25519", "SHA256", [64]),
}


def _name_of(public: Any) -> str:
    if isinstance(public, rsa.RSAPublicKey):
        return f"RSA with {public.key_size} bits"
    if isinstance(public, ec.EllipticCurvePublicKey):
        return f"ECDSA on {public.curve.name}"
    return type(public).__name__.removesuffix("PublicKey")


def _what_else(data: bytes) -> str:
    label = "".join(re.findall("-----BEGIN ([A-Z0-9 ]{1,60})-----", text_of(data, "replace"))[:1])
    if label.endswith("CERTIFICATE"):
        return foreign.labelled(label, "PEM")
    return (
        f"it has the label {label}, and" if label else "it"
    ) + " is no RSA, ECDSA or Ed25519 key in PEM or DER, such as `imgtool keygen` makes"


def _loaded(data: bytes, passphrase: passphrases.Passphrase) -> tuple[Any, Any]:
    """The public key, and the secret one or None."""
    try:
        data = text_of(data).encode()
        load_public, load = serialization.load_pem_public_key, serialization.load_pem_private_key
    except UnicodeDecodeError:
        load_public, load = serialization.load_der_public_key, serialization.load_der_private_key
    try:
        return (secret := load(data, None)).public_key(), secret
    except (ValueError, UnsupportedAlgorithm):
        with suppress(ValueError, UnsupportedAlgorithm):
            return load_public(data), None
        raise ValueError(_what_else(data)) from None
    except TypeError:  # it is encrypted
        for spelling in passphrases.spellings(passphrase):
            with suppress(ValueError, TypeError, UnsupportedAlgorithm):
                return (secret := load(data, spelling)).public_key(), secret
    raise ValueError(passphrases.WRONG)


@dataclass(frozen=True, repr=False)
class ClassicalKey:
    algorithm: Algorithm
    public: Any
    secret: Any  # or None

    @classmethod
    def load(cls, data: bytes, passphrase: passphrases.Passphrase = None) -> "ClassicalKey":
        """From PEM or DER. Raises ValueError, with the cause."""
        public, secret = _loaded(data, passphrase)
        if (name := _name_of(public)) not in ALGORITHMS:
            raise ValueError(f"it is a key for {name}, and MCUboot's signatures need {KINDS}")
        return cls(ALGORITHMS[name], public, secret)

    def public_pem(self) -> bytes:
        return bytes(self.public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo))

    def digest(self, data: bytes) -> bytes:
        return hashlib.new(self.algorithm.hash_tlv, data).digest()

    def key_hash(self) -> bytes:
        return self.digest(self.public.public_bytes(Encoding.DER, self.algorithm.key_format))

    def sign(self, data: bytes) -> bytes:
        return bytes(self.secret.sign(self.digest(data), *self.algorithm.parameters))

    def has_signed(self, digest: bytes, signature: bytes) -> bool:
        try:
            self.public.verify(signature, digest, *self.algorithm.parameters)
        except InvalidSignature:
            return False
        return True
