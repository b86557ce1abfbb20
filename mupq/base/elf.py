"""A firmware's ELF file: what it puts in flash, and where in the source an address is."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most

MOST_FILE_BYTES = 256 * MIB


class Program:
    """Any ELF file for 32-bit Arm."""

    def __init__(self, path: Path) -> None:
        self.path = path
        data = read_at_most(path, MOST_FILE_BYTES)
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

    def functions(self) -> dict[int, str]:
        """By start address. Assembly often leaves its routines untyped, so global labels count."""
        with self._reading():
            table = self.elf.get_section_by_name(".symtab")
            symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
        labels = [
            x for x in symbols if tuple(x["st_info"].values()) == ("STB_GLOBAL", "STT_NOTYPE")
        ]
        typed = [x for x in symbols if x["st_info"]["type"] == "STT_FUNC"]
        return {symbol["st_value"] & ~1: symbol.name for symbol in (*labels, *typed)}

    def _function_at(self, address: int) -> str | None:
        symbols = self.elf.get_section_by_name(".symtab")
        for symbol in symbols.iter_symbols() if isinstance(symbols, SymbolTableSection) else ():
            offset = address - (symbol["st_value"] & ~1)
            if symbol["st_info"]["type"] == "STT_FUNC" and 0 <= offset < symbol["st_size"]:
                return str(symbol.name)
        return None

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
        return lines

    def _line_at(self, address: int) -> str | None:
        lines = self._lines if self.elf.has_dwarf_info() else []
        return next((line for start, end, line in lines if start <= address < end), None)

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
