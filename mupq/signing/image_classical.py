"""The classical key of a hybrid image, and what MCUboot takes for a signature of it."""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed, decode_dss_signature
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from imgtool import image as imgtool_image
from imgtool import keys

from mupq.base.files import text_of
from mupq.signing import foreign, passphrases

KINDS = "RSA with 2048 or 3072 bits, ECDSA on P-256 or P-384, or Ed25519"
SHAS = {x.digest_size: x for x in (hashes.SHA256(), hashes.SHA384(), hashes.SHA512())}
MOST_ECDSA_BYTES = 128  # that MCUboot reads


@dataclass(frozen=True)
class Algorithm:
    """Each signs the image's digest, but for pure Ed25519, which signs the bytes themselves."""

    signature_tlv: str  # by imgtool's name
    classes: tuple[type, type]  # imgtool's, of the public key and of the secret one
    most_bytes: int  # of a signature
    parameters: Callable[[bytes], Sequence[Any]] = lambda _: ()  # of sign and verify, by digest
    key_format: PublicFormat = PublicFormat.SubjectPublicKeyInfo

    @property
    def may_be_padded(self) -> bool:
        return self.signature_tlv == "ECDSASIG"

    @property
    def can_be_pure(self) -> bool:
        return self.classes[1] in imgtool_image.ALLOWED_PURE_KEY_SHA

    def allows(self, length: int) -> bool:
        return length <= MOST_ECDSA_BYTES if self.may_be_padded else length == self.most_bytes


def _pss(_: bytes) -> Sequence[Any]:
    return padding.PSS(padding.MGF1(hashes.SHA256()), 32), Prehashed(hashes.SHA256())


def _ecdsa(digest: bytes) -> Sequence[Any]:
    return [ec.ECDSA(Prehashed(SHAS[len(digest)]))]


def _rsa(bits: int) -> Algorithm:
    return Algorithm(f"RSA{bits}", (keys.RSAPublic, keys.RSA), bits // 8, _pss, PublicFormat.PKCS1)


ALGORITHMS = {
    "RSA with 2048 bits": _rsa(2048),
    "RSA with 3072 bits": _rsa(3072),
    "ECDSA on secp256r1": Algorithm(
        "ECDSASIG", (keys.ECDSA256P1Public, keys.ECDSA256P1), 72, _ecdsa
    ),
    "ECDSA on secp384r1": Algorithm(
        "ECDSASIG", (keys.ECDSA384P1Public, keys.ECDSA384P1), 104, _ecdsa
    ),
    "Ed25519": Algorithm("ED25519", (keys.Ed25519Public, keys.Ed25519), 64),
}
# imgtool is given only public keys, and knows a pure signature only by the secret one.
imgtool_image.ALLOWED_PURE_KEY_SHA.setdefault(keys.Ed25519Public, ["512"])


def could_be_a_signature(data: bytes) -> bool:
    with suppress(ValueError):
        return bool(decode_dss_signature(_unpadded(data)))
    return any(x.allows(len(data)) for x in ALGORITHMS.values() if not x.may_be_padded)


def _unpadded(der: bytes) -> bytes:
    end = 2 + sum(der[1:2])
    return der if any(der[end:]) else der[:end]


def pem_of(public: Any) -> bytes:
    return bytes(public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo))


def name_of(public: Any) -> str:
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


def pair_in(data: bytes, passphrase: passphrases.Passphrase) -> tuple[Any, Any]:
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
        public, secret = pair_in(data, passphrase)
        if (name := name_of(public)) not in ALGORITHMS:
            raise ValueError(f"it is a key for {name}, and MCUboot's signatures need {KINDS}")
        return cls(ALGORITHMS[name], public, secret)

    @property
    def shas(self) -> list[str]:
        """The digests that imgtool allows it, the usual one first."""
        return list(imgtool_image.ALLOWED_KEY_SHA[self.algorithm.classes[self.secret is not None]])

    def public_der(self) -> bytes:
        return bytes(self.public.public_bytes(Encoding.DER, self.algorithm.key_format))

    def sign(self, message: bytes) -> bytes:
        return bytes(self.secret.sign(message, *self.algorithm.parameters(message)))

    def has_signed(self, message: bytes, signature: bytes) -> bool:
        signature = _unpadded(signature) if self.algorithm.may_be_padded else signature
        try:
            self.public.verify(signature, message, *self.algorithm.parameters(message))
        except InvalidSignature:
            return False
        return True

    def signature_in(self, data: bytes, message: bytes) -> bytes:
        """That of a file, raw or in base64, if it holds. Otherwise nothing."""
        forms = [data]
        with suppress(ValueError):
            forms.append(base64.b64decode(text_of(data)))
        fitting = (x for x in forms if len(x) <= self.algorithm.most_bytes)
        return next((x for x in fitting if self.has_signed(message, x)), b"")
