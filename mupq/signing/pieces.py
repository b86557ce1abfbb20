"""Signing and verifying a message that comes in pieces."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from cryptography.exceptions import AlreadyFinalized, InvalidSignature

from mupq.signing import armour, native
from mupq.signing.native import ffi

Buffer = bytes | bytearray | memoryview | mmap.mmap  # used where it lies


def sign_whole(scheme: native.Scheme, data: Buffer, sk: bytes) -> bytes:
    signature = bytearray(armour.size_of("signature", scheme.name))
    with ffi.from_buffer(data) as message:
        _check_signed(scheme.call("sign", ffi.from_buffer(signature), message, len(message), sk))
    return bytes(signature)


def verify_whole(scheme: native.Scheme, signature: Buffer, data: Buffer, pk: bytes) -> None:
    with ffi.from_buffer(signature) as raw, ffi.from_buffer(data) as message:
        _check_verified(scheme.call("verify", raw, len(raw), message, len(message), pk))


def _check_signed(status: str) -> None:
    if status != "SIGM4_OK":
        raise ValueError("the key is damaged")


def _check_verified(status: str) -> None:
    if status != "SIGM4_OK":
        raise InvalidSignature


class _Operation:
    """With a family that has no calls in pieces, it gathers the message."""

    def __init__(self, scheme: str, context: Buffer, init: str, *arguments: bytes | int) -> None:
        self._scheme = native.scheme(scheme)
        self._state = ffi.new("struct sigm4_state *")
        self._lock = threading.Lock()  # since the library works without the interpreter's
        self._is_finished = False
        self._gathered: bytearray | None = None
        if self._scheme.call(init, self._state, *arguments) == "SIGM4_UNSUPPORTED":
            self._gathered = bytearray()
        if context := bytes(memoryview(context)):
            self._require("set_context", "takes no context", context, len(context))

    def _require(self, function: str, otherwise: str, *arguments: object) -> str:
        """A call that not every scheme has."""
        scheme, call = self._scheme, getattr(self._scheme.library, f"sigm4_{function}")
        status = scheme.name_of(call(self._state, *arguments))
        if status == "SIGM4_UNSUPPORTED":
            raise ValueError(f"{scheme.name} {otherwise}")
        if status == "SIGM4_CONTEXT_TOO_LONG":
            raise ValueError("the context is too long: it may have 255 bytes")
        return status

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    @contextmanager
    def _step(self, is_last: bool) -> Iterator[None]:
        with self._lock:
            if self._is_finished:
                raise AlreadyFinalized("the operation has ended")
            self._is_finished = is_last
            yield

    def update(self, data: Buffer) -> None:
        """Adds the next piece of the message."""
        with self._step(is_last=False), ffi.from_buffer(data) as piece:
            if self._gathered is None:
                self._scheme.library.sigm4_update(self._state, piece, len(piece))
            else:
                self._gathered += data


class Signer(_Operation):
    """Made by `PrivateKey.signer`."""

    def __init__(self, scheme: str, sk: bytes, context: Buffer = b"") -> None:
        super().__init__(scheme, context, "sign_init", sk)
        self._sk = sk  # into which the state points

    def finalize(self, *, deterministic: bool = False) -> bytes:
        """The raw signature of all the pieces in a row."""
        scheme = self._scheme
        with self._step(is_last=True):
            signature = bytearray(armour.size_of("signature", scheme.name))
            room = ffi.from_buffer(signature)
            if deterministic:
                lack = "cannot sign deterministically"
                _check_signed(self._require("sign_final_deterministic", lack, room))
            elif self._gathered is None:
                _check_signed(scheme.name_of(scheme.library.sigm4_sign_final(self._state, room)))
            else:
                return sign_whole(scheme, self._gathered, self._sk)
            return bytes(signature)


class Verifier(_Operation):
    """Made by `PublicKey.verifier`."""

    def __init__(self, scheme: str, signature: Buffer, pk: bytes, context: Buffer = b"") -> None:
        self._signature, self._pk = bytes(memoryview(signature)), pk
        super().__init__(scheme, context, "verify_init", self._signature, len(self._signature), pk)

    def verify(self) -> None:
        """Raises InvalidSignature unless the signature is one of all the pieces in a row."""
        scheme = self._scheme
        with self._step(is_last=True):
            if self._gathered is not None:
                verify_whole(scheme, self._signature, self._gathered, self._pk)
            else:
                _check_verified(scheme.name_of(scheme.library.sigm4_verify_final(self._state)))
