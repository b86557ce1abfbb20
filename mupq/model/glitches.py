"""The faults of `sigm4 glitch`, and what became of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

# These three are in the order of virtual-board/glitch/.
MODELS = ["skip1", "skip2", "skip3", "skip4", "flip", "clear", "set"]
REGISTERS = [*(f"r{n}" for n in range(13)), "sp", "lr", "pc", *(f"s{n}" for n in range(32))]


class Outcome(IntEnum):
    HARMLESS = 0
    REFUSED = 1
    CRASH = 2
    HANG = 3
    FINDING = 4


MODELS_OF_KINDS = {"skip": MODELS[:4], "flip": ["flip"], "clear": ["clear"], "set": ["set"]}
SLICES = 200  # of a run, on its map


def kind_of(model: str) -> str:
    return model.rstrip("1234")


@dataclass(frozen=True)
class Fault:
    model: str
    address: int
    execution: int  # of that instruction, counted from 1
    register: int = 0
    bit: int = 0

    def __str__(self) -> str:
        register = "" if kind_of(self.model) == "skip" else f"-{REGISTERS[self.register]}"
        bit = f"-{self.bit}" if self.model == "flip" else ""
        return f"{self.model}{register}{bit}@0x{self.address:08X}:{self.execution}"

    @classmethod
    def named(cls, text: str) -> "Fault | None":
        form = r"(\w+)(?:-(\w+))?(?:-([12]?[0-9]|3[01]))?@0x([0-9a-f]{1,8}):([1-9][0-9]{0,8})"
        parts = re.fullmatch(form, text.lower())
        if not parts or parts[1] not in MODELS or (parts[2] or "r0") not in REGISTERS:
            return None
        register, bit = REGISTERS.index(parts[2] or "r0"), int(parts[3] or 0)
        fault = cls(parts[1], int(parts[4], 16), int(parts[5]), register, bit)
        return fault if str(fault).partition("@")[0] == text.lower().partition("@")[0] else None


@dataclass(frozen=True)
class Example:
    """The first finding of one model at one instruction."""

    time: int  # in executions, from the start of the attack
    fault: Fault
    returns: tuple[int, ...]  # of the calls that were open, the outermost first


@dataclass(frozen=True)
class Census:
    """What the run that has no fault offers."""

    executions: int  # that one of the models applies to
    faults: int
    taken: int  # of those executions
    length: int  # all executions
    usual: str  # how it ends, for a replay


@dataclass
class Tally:
    executions: int = 0
    by_site: Counter[tuple[int, str, Outcome]] = field(default_factory=Counter)  # address, model
    by_slice: Counter[tuple[int, Outcome]] = field(default_factory=Counter)
    examples: dict[tuple[int, str], Example] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.executions += other.executions
        self.by_site.update(other.by_site)
        self.by_slice.update(other.by_slice)
        for site, example in other.examples.items():
            self.examples[site] = min(example, self.examples.get(site, example), key=_time)

    def outcomes(self) -> Counter[Outcome]:
        counts = Counter[Outcome]()
        for (_, outcome), count in self.by_slice.items():
            counts[outcome] += count
        return counts


def _time(example: Example) -> int:
    return example.time


@dataclass(frozen=True)
class Sampling:
    models: Sequence[str] = tuple(MODELS)
    samples: int | None = 3  # beside the first and the last; None for every execution
    share: float = 1
    has_all_bits: bool = False
    functions: Sequence[str] = ()  # globs
    other_functions: Sequence[str] = ()  # that are left out
