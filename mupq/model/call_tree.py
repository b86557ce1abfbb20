"""The call tree of a run on the virtual board."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

PERMUTATION = re.compile(r"(keccak_permute|KeccakF1600_StatePermute)$")


class FunctionTotals(NamedTuple):
    name: str
    calls: int
    own_cycles: int
    own_flash_cycles: int
    cycles: int  # with its callees


class Line(NamedTuple):
    """One instruction of a listing."""

    address: int
    place: str
    text: str
    runs: int
    cycles: int
    by_rule: dict[str, int]  # which with one for each run make up the cycles


@dataclass(eq=False)
class Call:
    """All calls of one function along one path."""

    name: str
    calls: int
    own_cycles: int
    entry_sp: int
    lowest_sp: int
    unaligned: int  # its own accesses
    own_flash_cycles: int  # those of its own that were lost to wait states
    callees: list["Call"] = field(default_factory=list)

    @cached_property
    def cycles(self) -> int:
        return self.own_cycles + sum(callee.cycles for callee in self.callees)

    @cached_property
    def flash_cycles(self) -> int:
        return self.own_flash_cycles + sum(callee.flash_cycles for callee in self.callees)

    def paths(self, above: tuple["Call", ...] = ()) -> Iterator[tuple["Call", ...]]:
        yield (*above, self)
        for callee in self.callees:
            yield from callee.paths((*above, self))

    def permutations(self) -> list["Call"]:
        """Where one permutation function only calls another, the inner one."""
        inner = [call for callee in self.callees for call in callee.permutations()]
        return inner or ([self] if PERMUTATION.search(self.name) else [])

    def deepest_path(self) -> tuple["Call", ...]:
        return min(self.paths(), key=lambda path: path[-1].lowest_sp)

    def by_function(self) -> list[FunctionTotals]:
        """The most own cycles first."""
        calls, own, flash, total = (Counter[str]() for _ in range(4))
        for *callers, call in self.paths():
            calls[call.name] += call.calls
            own[call.name] += call.own_cycles
            flash[call.name] += call.own_flash_cycles
            if all(caller.name != call.name for caller in callers):
                total[call.name] += call.cycles
        return [
            FunctionTotals(x, calls[x], own[x], flash[x], total[x]) for x, _ in own.most_common()
        ]
