"""Keys. Bytes that are no key, and the name of no scheme, raise ValueError."""

import hashlib
import secrets
from dataclasses import dataclass, field

from mupq.signing import armour, forms, native, sealing, standard_keys
from mupq.signing.armour import Armoured
from mupq.signing.native import ffi
from mupq.signing.passphrases import Passphrase
from mupq.signing.pieces import Buffer, Signer, Verifier


def _room_for(kind: armour.KeyOrSignature, scheme: str) -> bytearray:
    return bytearray(armour.size_of(kind, scheme))


def _check_fingerprint(file: Armoured, key: "PublicKey") -> None:
    if file.key not in ("", key.fingerprint):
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
        """From the contents of a .pub file, or a SubjectPublicKeyInfo in PEM or DER."""
        file = forms.labelled(data, "public key")
        if not isinstance(file, Armoured):
            return cls(*standard_keys.read_public(file))
        _check_fingerprint(file, key := cls(file.scheme, file.raw))
        return key

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._raw).hexdigest()[:32]

    def public_bytes_raw(self) -> bytes:
        return self._raw

    def public_bytes(self) -> bytes:
        """The contents of a .pub file."""
        return bytes(Armoured("public key", self.scheme, self.fingerprint, self._raw))

    def public_bytes_standard(self, encoding: standard_keys.Form = "pem") -> bytes:
        """A SubjectPublicKeyInfo."""
        return standard_keys.write_public(self.scheme, self._raw, encoding)

    def takes_a_context(self) -> bool:
        try:
            self.verifier(bytes(armour.size_of("signature", self.scheme)), b"any")
        except ValueError:
            return False
        return True

    def verify(self, signature: Buffer, data: Buffer, context: Buffer = b"") -> None:
        """Raises InvalidSignature unless it holds."""
        verifier = self.verifier(signature, context)
        verifier.update(data)
        verifier.verify()

    def verifier(self, signature: Buffer, context: Buffer = b"") -> Verifier:
        """For a message in pieces."""
        return Verifier(self.scheme, signature, self._raw, context)


@dataclass(frozen=True, eq=False)
class PrivateKey:
    """Made by `generate`, `load`, `from_seed` or `from_private_bytes`."""

    _public: PublicKey
    _raw: bytes = field(repr=False)
    _seed: bytes = field(repr=False, default=b"")

    @classmethod
    def _grown(cls, scheme: str, seed: bytes) -> "PrivateKey | None":
        pk, sk = _room_for("public key", scheme), _room_for("secret key", scheme)
        rooms = ffi.from_buffer(pk), ffi.from_buffer(sk)
        if native.scheme(scheme).call("keypair_from_seed", *rooms, seed) == "SIGM4_OK":
            return cls(PublicKey(scheme, bytes(pk)), bytes(sk), seed)
        return None

    @classmethod
    def from_seed(cls, scheme: str, seed: bytes) -> "PrivateKey":
        if len(seed := bytes(memoryview(seed))) != armour.SEED_BYTES:
            raise ValueError(f"a seed has {armour.SEED_BYTES} bytes, not {len(seed)}")
        if key := cls._grown(scheme, seed):
            return key
        raise ValueError(f"a secret key of {scheme} is not made from a seed")

    @classmethod
    def generate(cls, scheme: str) -> "PrivateKey":
        if key := cls._grown(scheme, secrets.token_bytes(armour.SEED_BYTES)):
            return key
        pk, sk = _room_for("public key", scheme), _room_for("secret key", scheme)
        native.scheme(scheme).call("keypair", ffi.from_buffer(pk), ffi.from_buffer(sk))
        return cls(PublicKey(scheme, bytes(pk)), bytes(sk))

    @classmethod
    def from_private_bytes(cls, scheme: str, data: bytes) -> "PrivateKey":
        """The key as a device takes it, or else its seed."""
        pk, sk = _room_for("public key", scheme), bytes(memoryview(data))
        if len(sk) == armour.SEED_BYTES and (key := cls._grown(scheme, sk)):
            return key
        armour.check_size("secret key", scheme, sk)
        if native.scheme(scheme).call("public_key", ffi.from_buffer(pk), sk) != "SIGM4_OK":
            raise ValueError("it is damaged: its two parts do not belong together")
        return cls(PublicKey(scheme, bytes(pk)), sk)

    @classmethod
    def load(cls, data: bytes | str, passphrase: Passphrase = None) -> "PrivateKey":
        """From the contents of a .key file, or PKCS#8 in PEM or DER. The passphrase may be a
        function, which is called only if the key is encrypted."""
        file = forms.labelled(data, "secret key")
        if not isinstance(file, Armoured):
            scheme, parts = standard_keys.read_secret(file, passphrase)
            key = cls.from_private_bytes(scheme, parts[0])
            if not set(parts) <= {key._seed, key._raw, key._public._raw}:
                raise ValueError("it is damaged: its parts do not belong together")
            return key
        file = sealing.opened(file, passphrase)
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

    def private_bytes(self, passphrase: bytes | None = None) -> bytes:
        """The contents of a .key file, which are encrypted if there is a passphrase."""
        body = self._seed or self._raw
        file = Armoured("secret key", self.scheme, self._public.fingerprint, body)
        return bytes(file if passphrase is None else sealing.sealed(file, passphrase))

    def private_bytes_standard(
        self, encoding: standard_keys.Form = "pem", passphrase: bytes | None = None
    ) -> bytes:
        """PKCS#8, with the seed alone."""
        return standard_keys.write_secret(self.scheme, self._seed, encoding, passphrase)

    def sign(self, data: Buffer, context: Buffer = b"", *, deterministic: bool = False) -> bytes:
        """The raw signature, as the device's crypto_sign_verify takes it."""
        signer = self.signer(context)
        signer.update(data)
        return signer.finalize(deterministic=deterministic)

    def signer(self, context: Buffer = b"") -> Signer:
        """For a message in pieces."""
        return Signer(self.scheme, self._raw, context)
