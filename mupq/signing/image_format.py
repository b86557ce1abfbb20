"""The signature in an MCUboot image, read as boot/sigm4_image.c reads it. docs/images.md has the
bytes. Whatever is malformed raises ValueError."""

import hashlib
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mupq.base.errors import BadValue
from mupq.model.firmware_files import MCUBOOT_MAGIC
from mupq.signing.keys import PublicKey

PROTECTED_MAGIC, UNPROTECTED_MAGIC = 0x6908, 0x6907
SECURITY_COUNTER, SIGNATURE, DIGEST = 0x50, 0x51A0, 0x51A1  # types of TLV
FORMATS = {256: 1, 384: 2, 512: 2}  # by the bits of the digest
HEADER = struct.Struct("<4sIHHIIBBHI4x")
HEAD = struct.Struct("<HH")  # of a TLV, and of an area of them
SIGNER = struct.Struct("16s32s")
MOST_AREA_BYTES = 0xFFFF
STATEMENT = re.compile(
    rb"sigm4 image (1(?=.{83}\Z)|2(?=(.{99}|.{115})\Z))\0{3}.{16}[a-z0-9-]+\0.*", re.DOTALL
)


class Header(NamedTuple):
    magic: bytes
    load_address: int
    header_bytes: int
    protected_bytes: int
    body_bytes: int
    flags: int
    major: int
    minor: int
    revision: int
    build: int


class Tlv(NamedTuple):
    type: int
    at: int  # where its value starts
    value: bytes


def signer_of(key: PublicKey) -> bytes:
    if len(name := key.scheme.encode()) > SIGNER.size - 17:
        raise BadValue(f"the name {key.scheme} is too long for an image")
    return SIGNER.pack(bytes.fromhex(key.fingerprint), name)


def digest_tlvs(sha: int) -> dict[int, bytes]:
    """What follows the signature's TLV."""
    return {DIGEST: sha.to_bytes(4, "little")} if FORMATS[sha] == 2 else {}


def _tlvs(data: bytes, start: int, magic: int, name: str) -> Iterator[Tlv]:
    if len(data) < start + HEAD.size:
        raise ValueError(f"it is cut short before its {name} TLVs")
    found, size = HEAD.unpack_from(data, start)
    if found != magic or size < HEAD.size:
        raise ValueError(f"it is malformed: its {name} TLVs are not where its header says")
    if len(data) < start + size:
        raise ValueError(f"it is cut short in its {name} TLVs")
    at, end = start + HEAD.size, start + size
    while at < end:
        kind, length = HEAD.unpack_from(data, at) if end - at >= HEAD.size else (0, size)
        at += HEAD.size
        if length > end - at:
            raise ValueError(f"it is malformed: one of its {name} TLVs goes beyond their end")
        yield Tlv(kind, at, data[at : at + length])
        at += length


@dataclass(frozen=True, repr=False)
class McubootImage:
    data: bytes
    header: Header
    protected: list[Tlv]

    @classmethod
    def parse(cls, data: bytes) -> "McubootImage":
        if not data.startswith(MCUBOOT_MAGIC):
            raise ValueError("it is no MCUboot image: it does not start with the magic number")
        if len(data) < HEADER.size:
            raise ValueError("it is cut short in its header")
        header = Header(*HEADER.unpack_from(data))
        if header.header_bytes < HEADER.size:
            raise ValueError("it is malformed: its header is too short")
        start, size = header.header_bytes + header.body_bytes, header.protected_bytes
        protected = list(_tlvs(data, start, PROTECTED_MAGIC, "protected")) if size else []
        if size and HEAD.unpack_from(data, start)[1] != size:
            raise ValueError("it is malformed: its protected TLVs have two different sizes")
        counters = [len(x.value) for x in protected if x.type == SECURITY_COUNTER]
        signatures = [len(x.value) for x in protected if x.type == SIGNATURE]
        is_too_short = any(length < SIGNER.size for length in signatures)
        if counters not in ([], [4]) or len(signatures) > 1 or is_too_short:
            raise ValueError("it is malformed: its signature or counter is repeated, or too short")
        return cls(data, header, protected)

    @property
    def signed_bytes(self) -> int:
        return self.header.header_bytes + self.header.body_bytes + self.header.protected_bytes

    @property
    def version(self) -> str:
        return f"{self.header.major}.{self.header.minor}.{self.header.revision}+{self.header.build}"

    @property
    def security_counter(self) -> int | None:
        values = (x.value for x in self.protected if x.type == SECURITY_COUNTER)
        return next((int.from_bytes(x, "little") for x in values), None)

    @property
    def sha(self) -> int:
        """The bits of the digest that our signature is of. The last signed bytes alone say so."""
        for bits in FORMATS:
            for kind, value in digest_tlvs(bits).items():
                if self.data.endswith(HEAD.pack(kind, len(value)) + value, 0, self.signed_bytes):
                    return bits
        return 256

    def unprotected(self) -> list[Tlv]:
        return list(_tlvs(self.data, self.signed_bytes, UNPROTECTED_MAGIC, "unprotected"))

    @property
    def size(self) -> int:
        """Up to the end of its unprotected TLVs."""
        tlv_bytes = sum(HEAD.size + len(x.value) for x in self.unprotected())
        return self.signed_bytes + HEAD.size + tlv_bytes

    def _ours(self) -> Tlv:
        for tlv in self.protected:
            if tlv.type == SIGNATURE:
                return tlv
        raise ValueError("it has no post-quantum signature")

    def signer(self) -> tuple[str, str]:
        """The scheme and the key's fingerprint, as the image claims them."""
        key, scheme = SIGNER.unpack_from(self._ours().value)
        return scheme.rstrip(b"\0").decode("latin-1").encode("unicode_escape").decode(), key.hex()

    def signature(self) -> bytes:
        return self._ours().value[SIGNER.size :]

    def signed_part(self, signature: bytes) -> bytes:
        """With those bytes in the place of the signature's."""
        _, at, value = self._ours()
        before, behind = at + SIGNER.size, at + len(value)
        return self.data[:before] + signature + self.data[behind : self.signed_bytes]

    def statement(self) -> bytes:
        """The message that is signed."""
        domain = f"sigm4 image {FORMATS[self.sha]}".encode().ljust(16, b"\0")
        digest = hashlib.new(f"sha{self.sha}", self.signed_part(b"")).digest()
        return domain + self._ours().value[: SIGNER.size] + digest
