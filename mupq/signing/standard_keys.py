"""Keys as other programs store them: SubjectPublicKeyInfo and PKCS#8, in PEM or DER (RFC 9881).

cryptography writes them. PyCryptodome takes them apart, because cryptography knows none of the
provider's schemes, and reads no secret key but a seed.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from Cryptodome.IO import PKCS8
from Cryptodome.Util.asn1 import DerBitString, DerObject, DerObjectId, DerOctetString
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from mupq.base.errors import BadValue
from mupq.base.installation import ROOT
from mupq.signing import armour, foreign, passphrases

Form = Literal["pem", "der"]
ENCODINGS = {"pem": serialization.Encoding.PEM, "der": serialization.Encoding.DER}
OID, SEQUENCE, SEED = 0x06, 0x30, 0x80  # DER's tags
MOST_OID_BYTES = 100
TAG_NAMES = {2: "number", 3: "bits", 4: "octets", OID: "oid", SEQUENCE: "sequence", 0xA0: "tagged"}
SHAPES = {  # what a sequence with such members is called in PEM
    r"\(oid[^)]*\) bits": "PUBLIC KEY",
    r"\(oid[^)]*\) octets": "ENCRYPTED PRIVATE KEY",
    r"number \(oid[^)]*\) octets.*": "PRIVATE KEY",
    r"\((tagged )?number( sequence){5}.* bits": "CERTIFICATE",
    r"\(number sequence sequence( tagged)?\) \(oid.* bits": "CERTIFICATE REQUEST",
    r"\((number )?sequence sequence other.* bits": "X509 CRL",
    r"oid tagged": "CMS",
    r"number \(oid tagged\).*": "PKCS12",
    r"number octets tagged.*": "EC PRIVATE KEY",
    r"number( number){8}": "RSA PRIVATE KEY",
    r"number( number){5}": "DSA PRIVATE KEY",
    r"number number": "RSA PUBLIC KEY OR ECDSA SIGNATURE",
}
NIST_ARC = "2.16.840.1.101.3.4.3."
PROVIDER_ARCS = {
    "CROSS_ARC": "1.3.6.1.4.1.62245.2.1.",
    "OURS": "2.25.211172327157394933513122005222358699018.",
}
MALFORMED = ValueError, IndexError, TypeError  # as PyCryptodome reports it


@dataclass(frozen=True)
class Standard:
    oid: str
    public: Any  # cryptography's two classes
    secret: Any


STANDARDS = {
    "ml-dsa-44": Standard(f"{NIST_ARC}17", mldsa.MLDSA44PublicKey, mldsa.MLDSA44PrivateKey),
    "ml-dsa-65": Standard(f"{NIST_ARC}18", mldsa.MLDSA65PublicKey, mldsa.MLDSA65PrivateKey),
    "ml-dsa-87": Standard(f"{NIST_ARC}19", mldsa.MLDSA87PublicKey, mldsa.MLDSA87PrivateKey),
}


@dataclass(frozen=True, repr=False)
class Encoded:
    kind: armour.KeyOrSignature
    der: bytes
    is_encrypted: bool


def _members(der: bytes) -> list[bytes]:
    """Of a sequence, undecoded: DerSequence would take an hour over a number that fills a file."""
    sequence: Any = DerObject(SEQUENCE & 0x1F, constructed=True)
    content, members, start = sequence.decode(der).payload, [], 0
    while start < len(content):
        length, body = content[start + 1], start + 2
        if length > 0x80:  # then it counts the bytes of the length
            body += length - 0x80
            length = int.from_bytes(content[start + 2 : body])
        if body + length > len(content) or (content[start] == OID and length > MOST_OID_BYTES):
            raise ValueError("a member is too long")
        members.append(content[start : body + length])
        start = body + length
    return members


def _shape(der: bytes, depth: int = 1) -> str:
    def name(member: bytes) -> str:
        if member[0] == SEQUENCE and depth:
            return f"({_shape(member, depth - 1)})"
        return TAG_NAMES.get(member[0], "other")

    return " ".join(map(name, _members(der)))


def find(der: bytes) -> Encoded | None:
    """None unless it is DER of a known shape. Raises ValueError if that is no such key."""
    try:
        shape = _shape(der)
    except MALFORMED:
        return None
    label = next((SHAPES[x] for x in SHAPES if re.fullmatch(x, shape)), "")
    if cause := foreign.labelled(label, "DER"):
        raise ValueError(cause)
    kind: armour.KeyOrSignature = "public key" if label == "PUBLIC KEY" else "secret key"
    return Encoded(kind, der, label == "ENCRYPTED PRIVATE KEY") if label else None


@cache
def _schemes_by_oid() -> dict[str, str]:
    listed = (ROOT / "host/provider/sets.def").read_text()
    rows = re.findall(r'^SET\(\w+, "(.*?)", ".*?", (\w*) ?"(.*?)"', listed, re.MULTILINE)
    provided = {PROVIDER_ARCS.get(arc, "") + rest: scheme for scheme, arc, rest in rows}
    return provided | {standard.oid: scheme for scheme, standard in STANDARDS.items()}


def _scheme_of(oid: str) -> str:
    if oid not in _schemes_by_oid():
        raise ValueError(foreign.algorithm(oid))
    return _schemes_by_oid()[oid]


def read_public(key: Encoded) -> tuple[str, bytes]:
    """The scheme and the raw key."""
    try:
        algorithm, bits = _members(key.der)
        oid, *parameters = _members(algorithm)
        name, raw = DerObjectId().decode(oid).value, DerBitString().decode(bits).value
    except MALFORMED:
        raise ValueError("it is damaged: it is no SubjectPublicKeyInfo") from None
    scheme = _scheme_of(name)
    if parameters:
        raise ValueError(f"it is damaged: a key of {scheme} has no parameters")
    return scheme, raw


def _unwrapped(der: bytes, phrase: bytes | None) -> tuple[str, bytes] | None:
    try:
        return PKCS8.unwrap(der, phrase)[:2]
    except MALFORMED as error:
        # A wrong passphrase is "Invalid", and an unknown cipher of PBES2 a TypeError.
        is_unknown = re.search(r"PBES1\[Unknown.*PBES2\[(?!Invalid)", str(error))
        if phrase and (is_unknown or isinstance(error, TypeError)):
            raise ValueError(
                "it is a secret key under a cipher that sigm4 does not read: "
                "`openssl pkey -in FILE -aes256 -out KEY` converts it"
            ) from None
        return None


def _parts(scheme: str, content: bytes) -> list[bytes]:
    """Before RFC 9881, programs stored a seed or a key bare, or put the public key behind it."""
    secret, public = armour.size_of("secret key", scheme), armour.size_of("public key", scheme)
    if len(content) in (armour.SEED_BYTES, secret, secret + public):
        parts = [content]
    elif content[0] == SEED:
        parts = [DerOctetString(implicit=0).decode(content).payload]
    else:
        members = _members(content) if content[0] == SEQUENCE else [content]
        parts = [DerOctetString().decode(x).payload for x in members]
    *first, last = parts
    return [*first, last[:secret], last[secret:]] if len(last) == secret + public else parts


def read_secret(key: Encoded, passphrase: passphrases.Passphrase) -> tuple[str, list[bytes]]:
    """The scheme, and in this order what it has of the seed, the raw key and the public key."""
    spellings = passphrases.spellings(passphrase) if key.is_encrypted else [None]
    unwrapped = next(filter(None, (_unwrapped(key.der, x) for x in spellings)), None)
    if not unwrapped:
        raise ValueError(passphrases.WRONG if key.is_encrypted else "it is damaged PKCS#8")
    scheme = _scheme_of(unwrapped[0])
    try:
        return scheme, _parts(scheme, unwrapped[1])
    except MALFORMED:
        raise ValueError("it is damaged: it has neither a seed nor a key") from None


def _standard(scheme: str) -> Standard:
    if scheme not in STANDARDS:
        raise BadValue(f"{scheme} is no standard, so it has no standard PEM or DER")
    return STANDARDS[scheme]


def write_public(scheme: str, raw: bytes, form: Form) -> bytes:
    key = _standard(scheme).public.from_public_bytes(raw)
    return bytes(key.public_bytes(ENCODINGS[form], serialization.PublicFormat.SubjectPublicKeyInfo))


def write_secret(scheme: str, seed: bytes, form: Form, passphrase: bytes | None) -> bytes:
    standard = _standard(scheme)
    if not seed:
        raise BadValue("this key came without its seed, from which PKCS#8 is written")
    encryption = (
        serialization.NoEncryption()
        if passphrase is None
        else serialization.BestAvailableEncryption(passphrase)
    )
    key = standard.secret.from_seed_bytes(seed)
    return bytes(key.private_bytes(ENCODINGS[form], serialization.PrivateFormat.PKCS8, encryption))
