"""Signing and verifying a message that comes in pieces."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from cryptography.exceptions import AlreadyFinalized, InvalidSignature

from mupq.base.errors import BadValue
from mupq.signing import armour, native
from mupq.signing.native import ffi

Buffer = bytes | bytearray | memoryview | mmap.mmap  # used where it lies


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
            raise BadValue(f"{scheme.name} {otherwise}")
        if status == "SIGM4_CONTEXT_TOO_LONG":
            raise BadValue("the context is too long: it may have 255 bytes")
        return status

    def _whole(self) -> tuple[object, int]:
        return (message := ffi.from_buffer(self._gathered or b"")), len(message)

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
                status = self._require(
                    "sign_final_deterministic", "cannot sign deterministically", room
                )
            elif self._gathered is None:
                status = scheme.name_of(scheme.library.sigm4_sign_final(self._state, room))
            else:
                status = scheme.call("sign", room, *self._whole(), self._sk)
        if status != "SIGM4_OK":
            raise BadValue("the key is damaged")
        return bytes(signature)


class Verifier(_Operation):
    """Made by `PublicKey.verifier`."""

    def __init__(self, scheme: str, signature: Buffer, pk: bytes, context: Buffer = b"") -> None:
        self._signature, self._pk = bytes(memoryview(signature)), pk
        super().__init__(scheme, context, "verify_init", self._signature, len(self._signature), pk)

    def verify(self) -> None:
        """Raises InvalidSignature unless the signature is one of all the pieces in a row."""
        scheme, signature = self._scheme, self._signature
        with self._step(is_last=True):
            if self._gathered is None:
                status = scheme.name_of(scheme.library.sigm4_verify_final(self._state))
            else:
                status = scheme.call("verify", signature, len(signature), *self._whole(), self._pk)
        if status != "SIGM4_OK":
            raise InvalidSignature
