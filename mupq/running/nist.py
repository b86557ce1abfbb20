"""NIST's known-answer tests: the generator, the requests and the .rsp format."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_lines, read_text
from mupq.base.outputs import Kind, same_words
from mupq.model.primitives import PRIMITIVES, SIGNATURE, Primitive

RECORDS = 100
SEED_BYTES = 48
MESSAGE_STEP = 33  # each record's message is this much longer than the last
MOST_FILE_BYTES = 256 * MIB
LENGTHS = {"mlen": "msg", "smlen": "sm"}  # fields that give the length of another


class Drbg:
    """SP 800-90A's CTR_DRBG on AES-256, with no derivation function."""

    def __init__(self, seed: bytes) -> None:
        self._state = bytes(SEED_BYTES)  # the key, then V
        self.generate(0, seed)

    def generate(self, length: int, provided: bytes = bytes(SEED_BYTES)) -> bytes:
        """One counter-mode pass gives the output and then, from a new block, the next state."""
        key, counter = self._state[:32], self._state[32:]
        encryptor = Cipher(algorithms.AES(key), modes.CTR(counter)).encryptor()
        encryptor.update(bytes(16))  # V is incremented before its first use
        output = encryptor.update(bytes(length + -length % 16))
        self._state = encryptor.update(provided)
        return output[:length]


@dataclass(frozen=True)
class Record:
    count: int
    seed: bytes
    msg: bytes = b""
    pk: bytes = b""
    sk: bytes = b""
    sm: bytes = b""
    ct: bytes = b""
    ss: bytes = b""
    primitive: Primitive = SIGNATURE

    def answers(self) -> dict[str, bytes]:
        return {field: getattr(self, field) for field in self.primitive.answer_fields}

    def _written(self, name: str) -> int | str:
        if name == "count":
            return self.count
        data: bytes = getattr(self, LENGTHS.get(name, name))
        return len(data) if name in LENGTHS else data.hex().upper() or "00"

    def text(self) -> str:
        return "".join(f"{x} = {self._written(x)}\n" for x in self.primitive.record_fields) + "\n"

    def digest(self) -> str:
        return hashlib.sha256(self.text().encode()).hexdigest()


def standard_requests(primitive: Primitive = SIGNATURE) -> list[Record]:
    source, requests = Drbg(bytes(range(SEED_BYTES))), []
    for count in range(RECORDS):
        seed, has_message = source.generate(SEED_BYTES), "msg" in primitive.record_fields
        message = source.generate(MESSAGE_STEP * (count + 1)) if has_message else b""
        requests.append(Record(count, seed, message, primitive=primitive))
    return requests


def response_text(algorithm: str, records: Sequence[Record]) -> str:
    return f"# {algorithm}\n\n" + "".join(record.text() for record in records)


def _values(lines: Sequence[str]) -> dict[str, str]:
    pairs = [line.partition("=") for line in lines]
    return {name.strip().lower(): value.strip() for name, _, value in pairs}


def _parse_record(lines: Sequence[str], primitive: Primitive) -> Record:
    values, fields, data = _values(lines), primitive.record_fields, {}
    if missing := [name for name in fields if not values.get(name)]:
        raise ValueError(f"it has no {missing[0]}")
    for name in (x for x in fields if x not in ("count", *LENGTHS)):
        try:
            data[name] = bytes.fromhex(values[name])
        except ValueError:
            raise ValueError(f"{name} is not hex") from None
    if values.get("mlen") == "0":
        data["msg"] = b""
    lengths = {"seed": str(SEED_BYTES)} | {LENGTHS[x]: values[x] for x in fields if x in LENGTHS}
    for name, length in lengths.items():
        if str(len(data[name])) != length:
            raise ValueError(f"{name} has {len(data[name])} bytes, not {length[:20]}")
    if len(data.get("msg", b"")) > MESSAGE_STEP * RECORDS:
        raise ValueError(f"the firmware takes messages of up to {MESSAGE_STEP * RECORDS} bytes")
    if not values["count"].isdecimal():
        raise ValueError("count is not a number")
    return Record(int(values["count"]), **data, primitive=primitive)


def read_responses(path: Path) -> list[Record]:
    lines = [line for line in read_lines(path, MOST_FILE_BYTES) if not line.startswith("#")]
    if not lines:
        raise UsageError(f"{path} holds no record")
    records: dict[int, Record] = {}
    named = set(_values(lines[:16]))
    primitive = max(reversed(PRIMITIVES.values()), key=lambda x: len(named & set(x.record_fields)))
    for start in range(0, len(lines), length := len(primitive.record_fields)):
        try:
            record = _parse_record(lines[start : start + length], primitive)
            if records.setdefault(record.count, record) is not record:
                raise ValueError("its count was used before")
        except ValueError as error:
            raise UsageError(f"{path}, at {lines[start][:20]!r}: {error}") from None
    return list(records.values())


def _is_a_response_file(path: Path) -> bool:
    """The reader passes over comments, which would be lost."""
    title, _, body = read_text(path, MOST_FILE_BYTES).partition("\n")
    records = "".join(record.text() for record in read_responses(path))
    return title.startswith("# ") and same_words(body, records)


RESPONSES = Kind("response file", _is_a_response_file)
