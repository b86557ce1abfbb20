"""The one reader of firmware files, and their writer. A file's contents decide its form.

bincopy decodes and checks each record. They are put together here, because its own BinFile lets a
record overwrite later ones, and takes a file that is cut short.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import bincopy
from Cryptodome.Util.asn1 import DerSequence

from mupq.base.errors import UsageError
from mupq.base.files import MIB, as_text, read_at_most, text_of

MOST_FILE_BYTES = 256 * MIB  # Intel HEX takes up to three times the bytes that it holds
ADDRESSES = 2**32
RECORD_BYTES = 16
MCUBOOT_MAGIC = bytes.fromhex("3db8f396")
Piece = tuple[int, bytes]  # an address and what lies there


class Form(StrEnum):
    BINARY = "a binary"
    ELF = "an ELF file"
    HEX = "an Intel HEX file"
    SREC = "an S-record file"
    # The rest are no firmware. They are known so that they do not pass for binaries.
    UF2 = "a UF2 file"
    DFUSE = "a DfuSe file"
    ZIP = "a ZIP archive"
    PEM = "a key, a certificate or a signature in text"
    DER = "a key or a certificate in DER"
    TEXT = "text"


RECORDS = Form.HEX, Form.SREC
DATA = Form.PEM, Form.DER, Form.TEXT  # which a flash may hold as they are, if named .bin
ENDINGS = {
    ".bin": Form.BINARY,
    ".elf": Form.ELF,
    **dict.fromkeys([".hex", ".ihex", ".ihx"], Form.HEX),
    **dict.fromkeys([".srec", ".s19", ".s28", ".s37", ".mot"], Form.SREC),
}
MAGICS = {
    b"\x7fELF": Form.ELF,
    b"UF2\nWQ]\x9e": Form.UF2,
    b"DfuSe\1": Form.DFUSE,
    b"PK\3\4": Form.ZIP,
}
LINES = {rb"(?i):[0-9A-F]{10,}": Form.HEX, rb"(?i)S\d[0-9A-F]{8,}": Form.SREC}
CONTROL = r"[\x00-\x08\x0e-\x19\x1c-\x1f]"  # of which a program has many, and text has none
EXAMINED_BYTES = 1 << 16


@dataclass(frozen=True, repr=False)
class Firmware:
    form: Form
    pieces: Sequence[Piece]  # in order. Unless the form has records, the one piece is the file


def form_named(path: Path) -> Form | None:
    return ENDINGS.get(path.suffix.lower())


def _form_of(data: bytes) -> Form:
    for magic, form in MAGICS.items():
        if data.startswith(magic):
            return form
    # A record before the third control character is enough, so that a damaged file is no binary.
    # Without zeros, UTF-16 looks like ASCII.
    start = data[:EXAMINED_BYTES].translate(None, b"\0")
    lines = b"\n".join(re.split(CONTROL.encode(), start)[:3]).splitlines()
    for pattern, form in LINES.items():
        if any(re.fullmatch(pattern, line.strip()) for line in lines):
            return form
    with suppress(ValueError, IndexError):
        DerSequence().decode(data)
        return Form.DER
    with suppress(UnicodeDecodeError):
        if data and not re.search(CONTROL, text := text_of(data)):
            return Form.PEM if "-----BEGIN " in text else Form.TEXT
    return Form.BINARY


def _hex_records(lines: Iterator[str]) -> Iterator[Piece]:
    shifts = {bincopy.IHEX_EXTENDED_SEGMENT_ADDRESS: 4, bincopy.IHEX_EXTENDED_LINEAR_ADDRESS: 16}
    base = 0
    for kind, address, size, data in map(bincopy.unpack_ihex, lines):
        if kind == bincopy.IHEX_END_OF_FILE:
            return
        if kind == bincopy.IHEX_DATA:
            yield base + address, data
        elif kind in shifts and size == 2:
            base = int.from_bytes(data) << shifts[kind]
        elif kind not in (bincopy.IHEX_START_SEGMENT_ADDRESS, bincopy.IHEX_START_LINEAR_ADDRESS):
            raise ValueError
    raise EOFError


def _s_records(lines: Iterator[str]) -> Iterator[Piece]:
    """A file that has no start address ends with the count of its records."""
    count, kind = 0, ""
    for kind, address, _, data in map(bincopy.unpack_srec, lines):
        if kind in "789":
            return
        if kind in "123":
            count += 1
            yield address, data
        elif kind in "56" and address != count:
            raise ValueError
    if kind not in ("5", "6"):
        raise EOFError


def _joined(pieces: Iterable[tuple[int, bytes | bytearray]]) -> list[tuple[int, bytearray]]:
    runs: list[tuple[int, bytearray]] = []
    for address, data in pieces:
        if runs and runs[-1][0] + len(runs[-1][1]) == address:
            runs[-1][1].extend(data)
        elif data:
            runs.append((address, bytearray(data)))
    return runs


def _decoded(path: Path, data: bytes, form: Form) -> list[Piece]:
    number = 0

    def numbered() -> Iterator[str]:
        nonlocal number
        for line in as_text(data, "replace"):
            number += 1
            if line.strip():
                yield line.strip().upper()

    lines = numbered()
    try:
        runs = _joined((_hex_records if form is Form.HEX else _s_records)(lines))
    except EOFError:
        raise UsageError(f"{path} is truncated: it has no end record") from None
    except (bincopy.Error, ValueError):  # whose message has the whole line, which may be anything
        raise UsageError(
            f"{path} is {form}, but is damaged: line {number} is no record, or has a wrong type, "
            "length, count or checksum"
        ) from None
    if any(lines):
        raise UsageError(f"{path} goes on after its end record, in line {number}")
    runs, reach = _joined(sorted(runs)), 0
    for address, run in runs:
        if address < reach:
            raise UsageError(f"{path} has two records for the address 0x{address:08X}")
        reach = address + len(run)
    return [(address, bytes(run)) for address, run in runs]


def read_firmware(path: Path) -> Firmware:
    data = read_at_most(path, MOST_FILE_BYTES)
    form, named = _form_of(data), form_named(path)
    is_data = named is Form.BINARY and form in DATA
    if data and named not in (form, None) and not is_data:
        raise UsageError(f"{path} is not {named}, as its name says: it is {form}")
    if form not in ENDINGS.values() and not is_data:
        raise UsageError(
            f"{path} is {form}, and not an ELF file or the binary, Intel HEX or S-records that "
            "objcopy makes of one"
        )
    pieces = _decoded(path, data, form) if form in RECORDS else [(0, data)]
    if not (data and pieces):
        raise UsageError(f"{path} is empty")
    return Firmware(form, pieces)


def as_records(pieces: Iterable[Piece], form: Form) -> bytes:
    records = bincopy.BinFile()
    for address, data in pieces:
        records.add_binary(data, address)
    if form is Form.HEX:
        return str(records.as_ihex(RECORD_BYTES)).encode()
    records.execution_start_address = 0  # or it would have no end record
    return str(records.as_srec(RECORD_BYTES)).encode()
