"""The file through which profiler/profiler.h is told the functions, and gives its counts."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from mupq.base.elf import Program
from mupq.model.call_tree import Call, Line
from mupq.virtual.routine import RETURN


def _call_tree(text: str, names: Mapping[int, str]) -> Call:
    calls: list[Call] = []
    for line in text.splitlines():
        caller, address, *figures = map(int, line.split())
        count, cycles, entry_sp, lowest_sp, unaligned, flash_cycles = figures
        name = names.get(address, f"0x{address:08X}")
        calls.append(Call(name, count, cycles, entry_sp, lowest_sp, unaligned, flash_cycles))
        if len(calls) > 1:
            calls[caller].callees.append(calls[-1])
    return calls[0]


def _listing(text: str, program: Program, start: int, end: int) -> Iterator[Line]:
    import capstone  # only now, since it takes a while to load

    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    code, texts = program.bytes_at(start, end - start + 2), dict[int, str]()
    for line in text.splitlines():
        counts, *rules = line.split("\t")
        address, runs, cycles = map(int, counts.split())
        if address not in texts:  # a stretch at once, for the conditions of IT blocks
            stretch = decoder.disasm_lite(code[address - start :], address)
            texts |= {at: f"{name} {operands}".strip() for at, _, name, operands in stretch}
        by_rule = {name: int(more) for more, name in (rule.split(" ", 1) for rule in rules)}
        yield Line(
            address, program.place_of(address), texts.get(address, "?"), runs, cycles, by_rule
        )


class ProfileFile:
    def __init__(self, path: Path, program: Program, listed: str | None) -> None:
        """`listed` is the function whose instructions are to be counted."""
        self.path, self.program, self.names = path, program, program.functions() | {RETURN: ""}
        self.extent = program.extent_of(listed) if listed else (0, 0)
        path.write_text("".join(f"{address}\n" for address in (*self.extent, *sorted(self.names))))

    def read(self) -> tuple[Call, list[Line]]:
        tree, _, listing = self.path.read_text().partition("listing\n")
        lines = list(_listing(listing, self.program, *self.extent)) if listing else []
        return _call_tree(tree, self.names), lines
