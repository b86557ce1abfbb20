"""A firmware's ELF file: what it puts in flash, and where in the source an address is."""

import hashlib
import io
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most

MOST_FILE_BYTES = 256 * MIB
MOST_ROUTINE_BYTES = MIB
ROUNDS = ".rounds"  # the section of firmware/shared/rounds.h


def _symbols(elf: ELFFile) -> list[Symbol]:
    table = elf.get_section_by_name(".symtab")
    return list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []


def is_one_program(path: Path) -> bool:
    """For any processor: it has a main, and ends where its headers say."""
    data = read_at_most(path, MOST_FILE_BYTES)
    try:
        elf = ELFFile(io.BytesIO(data))
        stored = [x for x in elf.iter_sections() if x["sh_type"] != "SHT_NOBITS"]
        ends = [x["sh_offset"] + x["sh_size"] for x in stored]
        ends.append(elf["e_shoff"] + elf["e_shnum"] * elf["e_shentsize"])
        has_main = any(symbol.name == "main" for symbol in _symbols(elf))
        return max(ends) == len(data) and has_main and elf["e_type"] != "ET_REL"
    except Exception:  # pyelftools raises all kinds
        return False


def code_digest(path: Path) -> str:
    """Of all that a program loads, for any processor, but for its number of rounds."""
    digest = hashlib.sha256()
    for section in ELFFile(io.BytesIO(path.read_bytes())).iter_sections("SHT_PROGBITS"):
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section.name != ROUNDS:
            digest.update(section.data())
    return digest.hexdigest()[:12]


def with_rounds(program: bytes, count: int) -> bytes:
    """A firmware as if it had been built for so many."""
    (section,) = (x for x in ELFFile(io.BytesIO(program)).iter_sections() if x.name == ROUNDS)
    start = int(section["sh_offset"])
    return program[:start] + count.to_bytes(4, "little") + program[start + 4 :]


class Program:
    """Any ELF file for 32-bit Arm."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        """`data` is its contents, if they have been read already."""
        self.path = path
        data = read_at_most(path, MOST_FILE_BYTES) if data is None else data
        if not data:
            raise UsageError(f"{path} is empty")
        if not data.startswith(b"\x7fELF"):
            raise UsageError(f"{path} is not an ELF file")
        with self._reading():
            self.elf = ELFFile(io.BytesIO(data))
            self._check(len(data))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:  # pyelftools raises all kinds
            raise UsageError(f"{self.path} is truncated or damaged: {error}") from None

    def _check(self, file_bytes: int) -> None:
        elf = self.elf
        if elf["e_machine"] != "EM_ARM" or not elf.little_endian:
            raise UsageError(f"{self.path} is not for 32-bit Arm, but for {elf.get_machine_arch()}")
        if elf["e_shoff"] + elf["e_shnum"] * elf["e_shentsize"] > file_bytes:
            raise ELFError("it ends before its section headers do")
        list(elf.iter_sections())
        if any(x["p_offset"] + x["p_filesz"] > file_bytes for x in elf.iter_segments("PT_LOAD")):
            raise ELFError("it ends inside a segment")

    def address_of(self, routine: str) -> int:
        if self.elf["e_type"] == "ET_REL":
            raise UsageError(f"{self.path} is an object file: link it first")
        found = [address for address, name in self.functions().items() if name == routine]
        if len(found) != 1:
            raise UsageError(f"{self.path} has {len(found) or 'no'} routines named {routine!r}")
        return found[0]

    def address_of_data(self, name: str) -> int:
        return int(next(x["st_value"] for x in _symbols(self.elf) if x.name == name))

    def functions(self) -> dict[int, str]:
        """By start address. Assembly often leaves its routines untyped, so global labels count."""
        with self._reading():
            symbols = _symbols(self.elf)
        labels = [
            x for x in symbols if tuple(x["st_info"].values()) == ("STB_GLOBAL", "STT_NOTYPE")
        ]
        typed = [x for x in symbols if x["st_info"]["type"] == "STT_FUNC"]
        return {symbol["st_value"] & ~1: symbol.name for symbol in (*labels, *typed)}

    @cached_property
    def _extents(self) -> list[tuple[int, int, str]]:
        """Start, end and name of the functions."""
        symbols = _symbols(self.elf)
        typed = ((x["st_value"] & ~1, x) for x in symbols if x["st_info"]["type"] == "STT_FUNC")
        return [(start, start + x["st_size"], x.name) for start, x in typed]

    def _function_at(self, address: int) -> str | None:
        return next((name for start, end, name in self._extents if start <= address < end), None)

    @cached_property
    def _starts(self) -> list[tuple[int, str]]:
        return sorted(self.functions().items())

    def name_at(self, address: int) -> str:
        """Of the routine that holds it, even if that is assembly with no size."""
        after = bisect(self._starts, address, key=lambda start: start[0])
        return self._starts[after - 1][1] if after else f"0x{address:08X}"

    def extent_of(self, routine: str) -> tuple[int, int]:
        """Its name may be given without the prefix that a scheme's symbols have."""
        names = [name for _, name in self._starts]
        longer = [name for name in names if name.endswith(f"_{routine}")]
        if routine not in names and len(longer) > 1:
            raise UsageError(f"{routine!r} may mean {' or '.join(longer[:3])}")
        start = self.address_of(longer[0] if longer and routine not in names else routine)
        ends = [end for first, end, _ in self._extents if first == start < end]
        ends += [first for first, _ in self._starts if first > start]
        return start, min([*ends[:1], start + MOST_ROUTINE_BYTES])

    def bytes_at(self, address: int, count: int) -> bytes:
        """Fewer where its segment ends."""
        for segment in self.elf.iter_segments("PT_LOAD"):
            if 0 <= (offset := address - segment["p_vaddr"]) < segment["p_filesz"]:
                return bytes(segment.data()[offset : offset + count])
        return b""

    @cached_property
    def _lines(self) -> list[tuple[int, int, str]]:
        """Start, end and source line. Code that the linker dropped starts at 0."""
        lines, dwarf = [], self.elf.get_dwarf_info()
        for program in filter(None, map(dwarf.line_program_for_CU, dwarf.iter_CUs())):
            rows, first = [entry.state for entry in program.get_entries() if entry.state], None
            for row, following in pairwise(rows):
                first = None if row.end_sequence else row.address if first is None else first
                if first and row.address < following.address:
                    file = program["file_entry"][row.file - (program["version"] < 5)]
                    name = Path(file.name.decode(errors="replace")).name
                    lines.append((row.address, following.address, f"{name}:{row.line}"))
        return sorted(lines)

    def _line_at(self, address: int) -> str | None:
        lines = self._lines if self.elf.has_dwarf_info() else []
        after = bisect(lines, address, key=lambda line: line[0])
        return lines[after - 1][2] if after and address < lines[after - 1][1] else None

    def place_of(self, address: int) -> str:
        """As "main.c:12", or else as a number."""
        with suppress(UsageError), self._reading():
            if line := self._line_at(address):
                return line
        return f"0x{address:08X}"

    def locate(self, pc: int, lr: int) -> str:
        """As "in main at main.c:12". Where the address has no line, the caller is added."""

        def describe(address: int) -> tuple[str, bool]:
            function, line = self._function_at(address), self._line_at(address)
            place = f"at {line}" if line else f"at 0x{address:08X}"
            return (f"in {function} {place}" if function else place), line is not None

        try:
            with self._reading():
                (place, has_line), (caller, caller_has_line) = describe(pc), describe((lr & ~1) - 2)
        except UsageError:
            return f"at 0x{pc:08X}"
        return f"{place}, called {caller}" if caller_has_line and not has_line else place

    def loaded(self) -> list[tuple[int, bytes]]:
        """Addresses and bytes. The linker may begin a segment with the file's own headers, which
        lie below the first section and are no part of the program."""
        pieces = []
        with self._reading():
            kept = [x for x in self.elf.iter_sections() if x["sh_type"] != "SHT_NOBITS"]
            for segment in self.elf.iter_segments("PT_LOAD"):
                inside = [x["sh_offset"] for x in kept if segment.section_in_segment(x)]
                skip = min(filter(None, inside), default=segment["p_offset"]) - segment["p_offset"]
                pieces.append((segment["p_paddr"] + skip, segment.data()[skip:]))
        return [(address, data) for address, data in pieces if data]
