"""Picks the registers of a loop of straight-line logic on words, and writes it as Thumb-2.

With five wait states the flash gives 16 bytes in six cycles, so what counts then is size. As many
loads and stores as possible therefore get one of the low registers, which a 16-bit encoding needs.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

LOW, HIGH = [*range(1, 8)], [8, 9, 10, 11, 12, 14]  # r0 points at the state
LONGEST_SHORT_OFFSET = {"sp": 1020, "r0": 124}
TRIES, MISMATCH_COST = 60000, 8


@dataclass(frozen=True)
class Slot:
    base: str
    offset: int

    def __str__(self) -> str:
        return f"[{self.base}, #{self.offset}]"

    @property
    def is_near(self) -> bool:
        return self.offset <= LONGEST_SHORT_OFFSET[self.base]


@dataclass(eq=False)
class Value:
    register: int = 0

    def __str__(self) -> str:
        return "lr" if self.register == 14 else f"r{self.register}"


@dataclass(eq=False)
class Step:
    """An instruction. A load has its slot as an operand, and a store as its result."""

    mnemonic: str
    result: Value | Slot | None
    operands: Sequence[Value | Slot]
    suffix: str = ""  # a shift, a label, or the address of a load through a pointer
    may_set_flags: bool = True
    may_be_short: bool = True

    @property
    def values(self) -> list[Value]:
        return [x for x in (self.result, *self.operands) if isinstance(x, Value)]

    @property
    def slots(self) -> list[Slot]:
        return [x for x in (self.result, *self.operands) if isinstance(x, Slot)]

    @property
    def is_short_if_low(self) -> bool:
        is_transfer = self.mnemonic in ("ldr", "str") and not self.suffix.endswith("!")
        return is_transfer and all(slot.is_near for slot in self.slots)

    def __str__(self) -> str:
        mnemonic, values = self.mnemonic, self.values
        are_low = self.may_be_short and all(value.register in LOW for value in values)
        is_short, fields = are_low and self.is_short_if_low, [*values, *self.slots, self.suffix]
        if mnemonic == "ldr" and self.suffix:
            fields = [values[0], self.suffix.format(values[1])]
        elif mnemonic in ("eor", "bic") and are_low and self.may_set_flags and not self.suffix:
            for own, other in [values[1:], values[:0:-1]][: 1 + (mnemonic == "eor")]:
                if own.register == values[0].register:
                    mnemonic, is_short, fields = f"{self.mnemonic}s", True, [own, other]
        return line(mnemonic + (".n" if is_short else ".w"), *fields)


def line(mnemonic: str, *fields: object) -> str:
    return f"    {mnemonic:<7} {', '.join(str(x) for x in fields if x)}"


def leading_to(wanted: Iterable[Value | Slot], steps: Sequence[Step]) -> list[Step]:
    """The steps that these depend on."""
    needed, kept = set(wanted), []
    for step in reversed(steps):
        if step.result is not None and step.result in needed:
            needed = needed - {step.result} | set(step.operands)
            kept.append(step)
    return kept[::-1]


def widen_against_stalls(steps: Sequence[Step]) -> None:
    """The fetch stalls if three 32-bit instructions at 2 mod 4 follow the first load of a run.
    The last short instruction before them is then made long. The steps start at 0 mod 4."""
    shorts: list[Step] = []
    until_stall, previous = 0, ""
    for step in steps:
        is_short = ".n " in str(step)
        shorts += [step] * is_short
        until_stall = until_stall - 1 if len(shorts) % 2 and not is_short else -1
        if until_stall == 0:
            shorts.pop().may_be_short = False
        if step.mnemonic == "ldr" != previous:
            until_stall = 3
        previous = step.mnemonic


class Allocation:
    """Starts with any registers that are free, and then improves on them by exchanges.

    `twins` are the values with which a turn of the loop starts, and those that it leaves in their
    place. Each pair must end up in one register.
    """

    def __init__(self, steps: Sequence[Step], twins: dict[Value, Value]) -> None:
        self.twin = twins | {later: first for first, later in twins.items()}
        self.starts = {x.result: i for i, x in enumerate(steps) if isinstance(x.result, Value)}
        self.ends = {value: i for i, step in enumerate(steps) for value in step.values}
        self.ends |= dict.fromkeys(twins.values(), len(steps))
        self.shortened = dict.fromkeys(self.starts, 0)
        for step in steps:
            for value in step.values:
                self.shortened[value] += step.is_short_if_low
        # What each register holds after each step.
        self.rows: dict[int, list[Value | None]] = {x: [None] * len(steps) for x in LOW + HIGH}
        for value, start in self.starts.items():
            value.register = next(x for x, row in self.rows.items() if row[start] is None)
            self.rows[value.register][start : self.ends[value]] = [value] * (
                self.ends[value] - start
            )

    def cost(self, values: Iterable[Value]) -> int:
        return sum(
            self.shortened[x] * (x.register in HIGH)
            + MISMATCH_COST * (self.twin.get(x, x).register != x.register)
            for x in values
        )

    def try_exchange(self, value: Value, other: int, tolerance: int) -> None:
        """Over the shortest stretch around the value that cuts no value of either register."""
        own = value.register
        first, second = self.rows[own], self.rows[other]
        start, end = self.starts[value], self.ends[value]
        while cut := [x for x in (first[start], second[start]) if x and self.starts[x] < start]:
            start = self.starts[cut[0]]
        while cut := [x for x in (first[end - 1], second[end - 1]) if x and self.ends[x] > end]:
            end = self.ends[cut[0]]
        moved = {x for x in first[start:end] + second[start:end] if x}
        before = self.cost(moved)
        for x in moved:
            x.register ^= own ^ other
        if self.cost(moved) <= before + tolerance:
            first[start:end], second[start:end] = second[start:end], first[start:end]
        else:
            for x in moved:
                x.register ^= own ^ other

    def improve(self) -> None:
        draw = random.Random(0).random  # the one method whose sequence Python keeps across versions
        values, registers = list(self.starts), LOW + HIGH
        for left in range(TRIES, 0, -1):
            value, other = values[int(len(values) * draw())], registers[int(13 * draw())]
            self.try_exchange(value, other, int(draw() * draw() * 4 * left / TRIES))
        assert all(x.register == twin.register for x, twin in self.twin.items())
