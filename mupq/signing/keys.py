"""Keys. Bytes that are no key, and the name of no scheme, raise ValueError."""

from dataclasses import dataclass, field

from mupq.signing import armour, native
from mupq.signing.armour import Armoured
from mupq.signing.native import ffi
from mupq.signing.pieces import Buffer, Signer, Verifier, sign_whole, verify_whole


def _room_for(kind: armour.Kind, scheme: str) -> bytearray:
    return bytearray(armour.size_of(kind, scheme))


def _check_fingerprint(file: Armoured, key: "PublicKey") -> None:
    if file.key != key.fingerprint:
        raise ValueError("it is damaged: the key does not match its 'Key:' line")


@dataclass(frozen=True)
class PublicKey:
    scheme: str
    _raw: bytes = field(repr=False)

    def __post_init__(self) -> None:
        armour.check_size("public key", self.scheme, self._raw)

    @classmethod
    def from_public_bytes(cls, scheme: str, data: bytes) -> "PublicKey":
        return cls(scheme, bytes(memoryview(data)))

    @classmethod
    def load(cls, data: bytes | str) -> "PublicKey":
        """From the contents of a .pub file."""
        file = armour.parse(data, "public key")
        _check_fingerprint(file, key := cls(file.scheme, file.raw))
        return key

    @property
    def fingerprint(self) -> str:
        return armour.fingerprint(self._raw)

    def public_bytes_raw(self) -> bytes:
        return self._raw

    def public_bytes(self) -> bytes:
        """The contents of a .pub file."""
        return bytes(Armoured("public key", self.scheme, self.fingerprint, self._raw))

    def verify(self, signature: Buffer, data: Buffer) -> None:
        """Raises InvalidSignature unless it holds."""
        verify_whole(native.scheme(self.scheme), signature, data, self._raw)

    def verifier(self, signature: Buffer) -> Verifier:
        """For a message in pieces."""
        return Verifier(self.scheme, signature, self._raw)


@dataclass(frozen=True, eq=False)
class PrivateKey:
    """Made by `generate`, `load` or `from_private_bytes`."""

    _public: PublicKey
    _raw: bytes = field(repr=False)

    @classmethod
    def generate(cls, scheme: str) -> "PrivateKey":
        pk, sk = _room_for("public key", scheme), _room_for("secret key", scheme)
        native.scheme(scheme).call("keypair", ffi.from_buffer(pk), ffi.from_buffer(sk))
        return cls(PublicKey(scheme, bytes(pk)), bytes(sk))

    @classmethod
    def from_private_bytes(cls, scheme: str, data: bytes) -> "PrivateKey":
        pk, sk = _room_for("public key", scheme), bytes(memoryview(data))
        armour.check_size("secret key", scheme, sk)
        if native.scheme(scheme).call("public_key", ffi.from_buffer(pk), sk) != "SIGM4_OK":
            raise ValueError("it is damaged: its two parts do not belong together")
        return cls(PublicKey(scheme, bytes(pk)), sk)

    @classmethod
    def load(cls, data: bytes | str) -> "PrivateKey":
        """From the contents of a .key file."""
        file = armour.parse(data, "secret key")
        key = cls.from_private_bytes(file.scheme, file.raw)
        _check_fingerprint(file, key.public_key())
        return key

    @property
    def scheme(self) -> str:
        return self._public.scheme

    def public_key(self) -> PublicKey:
        return self._public

    def private_bytes_raw(self) -> bytes:
        return self._raw

    def private_bytes(self) -> bytes:
        """The contents of a .key file, which are not encrypted."""
        return bytes(Armoured("secret key", self.scheme, self._public.fingerprint, self._raw))

    def sign(self, data: Buffer) -> bytes:
        """The raw signature, as the device's crypto_sign_verify takes it."""
        return sign_whole(native.scheme(self.scheme), data, self._raw)

    def signer(self) -> Signer:
        """For a message in pieces."""
        return Signer(self.scheme, self._raw)
