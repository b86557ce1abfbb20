"""Keys as other programs store them: SubjectPublicKeyInfo and PKCS#8, in PEM or DER (RFC 9881).

cryptography reads and writes them, but for one case. It reads no secret key but a bare seed, and
OpenSSL stores the expanded key beside that. So PyCryptodome unwraps secret keys.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from Cryptodome.IO import PEM, PKCS8
from Cryptodome.Util.asn1 import DerOctetString, DerSequence
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from mupq.base.files import lines_of
from mupq.signing import sealing
from mupq.signing.armour import Kind

Form = Literal["pem", "der"]
ENCODINGS = {"pem": serialization.Encoding.PEM, "der": serialization.Encoding.DER}
SEQUENCE, BIT_STRING, OCTET_STRING, SEED = 0x30, 0x03, 0x04, 0x80  # DER's tags


@dataclass(frozen=True)
class Standard:
    oid: str
    public: Any  # cryptography's two classes
    secret: Any


STANDARDS = {
    "ml-dsa-44": Standard(
        "2.16.840.1.101.3.4.3.17", mldsa.MLDSA44PublicKey, mldsa.MLDSA44PrivateKey
    ),
    "ml-dsa-65": Standard(
        "2.16.840.1.101.3.4.3.18", mldsa.MLDSA65PublicKey, mldsa.MLDSA65PrivateKey
    ),
    "ml-dsa-87": Standard(
        "2.16.840.1.101.3.4.3.19", mldsa.MLDSA87PublicKey, mldsa.MLDSA87PrivateKey
    ),
}
OF_ANOTHER_ALGORITHM = "it is a key of another algorithm; in PEM and DER, sigm4 reads ML-DSA"


@dataclass(frozen=True, repr=False)
class Found:
    kind: Kind
    der: bytes
    is_encrypted: bool


def _members(der: bytes) -> list[Any]:
    sequence: Any = DerSequence()
    sequence.decode(der)
    return list(sequence)


def _der_of(data: bytes) -> bytes | None:
    try:
        text = "\n".join(lines_of(data))
    except UnicodeDecodeError:
        return data if data[0] == SEQUENCE else None
    if not re.search("-----BEGIN (?!SIGM4)[A-Z ]+-----", text):
        return None
    blocks = re.findall(r"(-----BEGIN ([A-Z ]*KEY)-----.*?-----END \2-----)", text, re.DOTALL)
    if len(blocks) != 1:
        raise ValueError(f"it is PEM with {len(blocks)} whole keys, and one is needed")
    try:
        return PEM.decode(blocks[0][0])[0]
    except ValueError:
        raise ValueError("it is damaged: its body is not base64") from None


def find(data: bytes | str, wanted: Kind | None = None) -> Found | None:
    """None if the data is in neither form."""
    der = _der_of(data.encode() if isinstance(data, str) else bytes(memoryview(data)))
    if der is None:
        return None
    try:
        first, second, *_ = _members(der)
    except (ValueError, IndexError):
        raise ValueError("it is no key in DER, or is damaged; raw bytes need --scheme") from None
    tag = second[0] if isinstance(second, bytes) else None
    kind: Kind = "public key" if tag == BIT_STRING else "secret key"
    if wanted not in (kind, None):
        raise ValueError(f"it is a {kind}, but a {wanted} is needed")
    return Found(kind, der, tag == OCTET_STRING and not isinstance(first, int))


def is_public_key(data: bytes) -> bool:
    with suppress(ValueError):
        return bool((found := find(data, "public key")) and read_public(found))
    return False


def read_public(found: Found) -> tuple[str, bytes]:
    try:
        key: Any = serialization.load_der_public_key(found.der)
    except UnsupportedAlgorithm:
        raise ValueError(OF_ANOTHER_ALGORITHM) from None
    except ValueError:
        raise ValueError("it is damaged, or is a key of another algorithm than ML-DSA") from None
    for scheme, standard in STANDARDS.items():
        if isinstance(key, standard.public):
            return scheme, key.public_bytes_raw()
    raise ValueError(OF_ANOTHER_ALGORITHM)


def _forms(choice: bytes) -> list[bytes]:
    if choice[0] == SEED:
        return [DerOctetString(implicit=0).decode(choice).payload]
    parts = _members(choice) if choice[0] == SEQUENCE else [choice]
    return [DerOctetString().decode(bytes(x)).payload for x in parts]


def read_secret(found: Found, passphrase: sealing.Passphrase) -> tuple[str, *tuple[bytes, ...]]:
    """The scheme, and then the seed, the expanded key, or both."""
    phrase = sealing.obtain(passphrase) if found.is_encrypted else None
    try:
        oid, choice, _ = PKCS8.unwrap(found.der, phrase)
        schemes = [scheme for scheme, standard in STANDARDS.items() if standard.oid == oid]
        forms = _forms(choice) if schemes else []
    except (ValueError, IndexError, TypeError):
        cause = "the passphrase is wrong, or it" if found.is_encrypted else "it"
        raise ValueError(f"{cause} is damaged, or is no PKCS#8 key of ML-DSA") from None
    if schemes and not 1 <= len(forms) <= 2:
        raise ValueError("it is damaged: it has neither a seed nor a key")
    if not schemes:
        raise ValueError(OF_ANOTHER_ALGORITHM)
    return schemes[0], *forms


def _standard(scheme: str) -> Standard:
    if scheme not in STANDARDS:
        raise ValueError(f"{scheme} is no standard, so it has no standard PEM or DER")
    return STANDARDS[scheme]


def write_public(scheme: str, raw: bytes, form: Form) -> bytes:
    key = _standard(scheme).public.from_public_bytes(raw)
    return bytes(key.public_bytes(ENCODINGS[form], serialization.PublicFormat.SubjectPublicKeyInfo))


def write_secret(scheme: str, seed: bytes, form: Form, passphrase: bytes | None) -> bytes:
    standard = _standard(scheme)
    if not seed:
        raise ValueError("this key came without its seed, from which PKCS#8 is written")
    encryption = (
        serialization.NoEncryption()
        if passphrase is None
        else serialization.BestAvailableEncryption(passphrase)
    )
    key = standard.secret.from_seed_bytes(seed)
    return bytes(key.private_bytes(ENCODINGS[form], serialization.PrivateFormat.PKCS8, encryption))
