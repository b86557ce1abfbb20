"""Writes keccak_permute_m4.S: Keccak-f[1600] for the Cortex-M4.  usage: generate.py > FILE

A lane is two words, its even bits (half 0) and its odd bits (half 1): the Keccak team's bit
interleaving. No rotation is ever executed. Each word has a *pending* left rotation, known here,
and EOR and BIC bring their second operand into line for free (Adomnicai, ePrint 2023/773). The
operand order is chosen so that the same rotations are pending after every round.
This file says what is computed, round.txt in which order, and registers.py in which registers.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, product
from pathlib import Path

from registers import LOW, Allocation, Slot, Step, Value, leading_to, line, widen_against_stalls

Column = tuple[int, int]  # x, half: names a parity word C or a word D of theta
Position = tuple[int, int, int]  # x, y, half

FIVE = range(5)
COLUMNS: list[Column] = list(product(FIVE, (0, 1)))
POSITIONS: list[Position] = list(product(FIVE, FIVE, (0, 1)))
ORDER = re.sub("#.*", "", Path(__file__).with_name("round.txt").read_text()).split()

# A caller that reads only the first plane, or the first two, is spared the rest of the last round.
# It says so by a *tag* in the low bits of the state's address: 2 for one plane, and 1 for two.
TAG_BITS = 3

# The frame has the state between two rounds, then these, then the spilled words. The limit is the
# last value of the pointer, less the state's tag.
CONSTANTS_SLOT = Slot("sp", 200)  # points at the odd half of the first constant of two rounds
LIMIT_SLOT = Slot("sp", 204)
SPILLED = [token[1:] for token in ORDER if token.startswith(">D")]
SPILL_SLOTS = {name: Slot("sp", 208 + 4 * i) for i, name in enumerate(SPILLED)}
FRAME_BYTES = 208 + 4 * len(SPILLED) | 4  # with nine saved registers, 8-aligned


def rho_offsets() -> dict[tuple[int, int], int]:
    """FIPS 202, algorithm 2."""
    offsets, (x, y) = {(0, 0): 0}, (1, 0)
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def round_constants() -> Iterator[tuple[int, int]]:
    """FIPS 202, algorithms 5 and 6, as (even bits, odd bits)."""
    lfsr = 1
    for _ in range(24):
        halves = [0, 0]
        for bit in (2**j - 1 for j in range(7)):
            halves[bit % 2] |= (lfsr & 1) << bit // 2
            lfsr = (lfsr << 1) ^ (0x171 if lfsr & 0x80 else 0)
        yield halves[0], halves[1]


RHO = rho_offsets()


def rho_pi_source(x: int, y: int, half: int) -> tuple[Position, int]:
    """The word that rho and pi bring to this position, and how far they rotate it."""
    lane = (x + 3 * y) % 5, x
    return (*lane, half ^ RHO[lane] % 2), (RHO[lane] + 1 - half) // 2


def d_sources(x: int, half: int) -> list[tuple[Column, int]]:
    """The two parities that make a D word, with their rotations."""
    return [(((x - 1) % 5, half), 0), (((x + 1) % 5, 1 - half), 1 - half)]


@dataclass(frozen=True)
class Inheritance:
    """Which operand's pending rotation each result takes. Theta's sums take that of D."""

    parity: dict[Column, int]  # the plane y
    d: dict[Column, int]  # an index into d_sources
    chi: dict[Position, int]  # 0 for its own input, 2 for the one that BIC does not negate

    def after_round(self, pending: dict[Position, int]) -> dict[Position, int]:
        def output(x: int, y: int, half: int) -> int:
            source, rho = rho_pi_source((x + self.chi[x, y, half]) % 5, y, half)
            column, rotation = d_sources(*source[::2])[self.d[source[::2]]]
            return (pending[column[0], self.parity[column], column[1]] + rotation + rho) % 32

        return {position: output(*position) for position in pending}


def find_stable_inheritance() -> tuple[Inheritance, dict[Position, int]]:
    draw = random.Random(0).random  # the one method whose sequence Python keeps across versions
    while True:
        choice = Inheritance(
            parity={column: int(5 * draw()) for column in COLUMNS},
            d={column: int(2 * draw()) for column in COLUMNS},
            chi={position: 2 * int(2 * draw()) for position in POSITIONS},
        )
        pending = dict.fromkeys(POSITIONS, 0)
        for _ in COLUMNS:
            pending = choice.after_round(pending)
        if choice.after_round(pending) == pending:
            return choice, pending


INHERITANCE, PENDING = find_stable_inheritance()


@dataclass(frozen=True)
class Word:
    value: Value
    pending: int

    def rotated(self, amount: int) -> "Word":
        return replace(self, pending=self.pending + amount)


def named(letter: str, *place: int) -> str:
    return letter + "".join(map(str, place[:-1])) + "eo"[place[-1]]


def position_of(name: str) -> Position:
    return int(name[1]), int(name[2]), "eo".index(name[3])


def slot_of(base: str, position: Position) -> Slot:
    x, y, half = position
    return Slot(base, 8 * (x + 5 * y) + 4 * half)


class Round:
    """The steps from the state at one base to the state at the other.

    `words` has what is in registers, by the names of round.txt. Column parities are C for the old
    state, and P for the new.
    """

    def __init__(self, source: str, target: str, words: dict[str, Word]) -> None:
        self.bases, self.words = {"A": source, "N": target}, dict(words)
        self.is_first = target == "sp"
        self.steps: list[Step] = []
        self.branch = 0  # how many steps come before it

    def handed_on(self) -> dict[str, Word]:
        letters = {"N": "A", "P": "C"}
        return {letters[x[0]] + x[1:]: word for x, word in self.words.items() if x[0] in letters}

    def combine(self, mnemonic: str, first: Word, second: Word, swapped: bool = False) -> Word:
        first, second = (second, first) if swapped else (first, second)
        result, shift = Value(), (first.pending - second.pending) % 32
        rotation = f"ror #{shift}" if shift else ""
        self.steps.append(Step(mnemonic, result, [first.value, second.value], rotation))
        return Word(result, first.pending)

    def slot(self, name: str) -> Slot:
        others = SPILL_SLOTS | {"pointer": CONSTANTS_SLOT, "limit": LIMIT_SLOT}
        return others.get(name) or slot_of(self.bases[name[0]], position_of(name))

    def load(self, name: str) -> None:
        value, pending = Value(), self.words[name].pending if name in self.words else 0
        if name[0] == "K":  # once in two rounds, the odd half moves the pointer on
            half = "eo".index(name[1])
            advance = "!" if self.is_first and half else ""
            address = f"[{{}}, #{(12 if self.is_first else 4) + 4 * half}]{advance}"
            self.steps.append(Step("ldr", value, [self.words["pointer"].value], address))
            pending = PENDING[0, 0, half]
        else:
            self.steps.append(Step("ldr", value, [self.slot(name)]))
        self.words[name] = Word(value, PENDING[position_of(name)] if name[0] in "AN" else pending)

    def add(self, name: str) -> None:
        words = self.words
        if name[0] == "K":
            lane = f"N00{name[1]}"
            words[lane] = self.combine("eor", words[lane], words[name])
            return
        x, y, half = position_of(name)
        parity, word = named("C" if name[0] == "A" else "P", x, half), words[name]
        if parity in words:
            word = self.combine("eor", words[parity], word, y == INHERITANCE.parity[x, half])
        words[parity] = word

    def compute(self, name: str) -> Word:
        words = self.words
        if name[0] == "D":
            column = int(name[1]), "eo".index(name[2])
            left, right = (words[named("C", *x)].rotated(by) for x, by in d_sources(*column))
            return self.combine("eor", left, right, INHERITANCE.d[column] != 0)
        x, y, half = at = position_of(name)
        if name[0] == "B":
            source, rho = rho_pi_source(*at)
            d, word = words[named("D", *source[::2])], words[named("A", *source)]
            return self.combine("eor", d, word).rotated(rho)
        if name[0] == "M":
            negated = words[named("N" if name.endswith("'") else "B", (x + 1) % 5, y, half)]
            return self.combine("bic", words[named("B", (x + 2) % 5, y, half)], negated)
        own, mask = words[named("B", *at)], words[named("M", *at)]
        word = self.combine("eor", own, mask, INHERITANCE.chi[at] != 0)
        assert word.pending % 32 == PENDING[at]
        return word

    def take(self, token: str) -> None:
        name = token[1:]
        if token in (">pointer", "<limit", "compare") and not self.is_first:
            return
        if token == "branch":
            self.branch = len(self.steps)
        elif token == "compare":
            self.steps.append(
                Step("cmp", None, [self.words[x].value for x in ("pointer", "limit")])
            )
        elif token[0] == "<":
            self.load(name)
        elif token[0] == ">":
            self.steps.append(Step("str", self.slot(name), [self.words[name].value]))
        elif token[0] == "+":
            self.add(name)
        else:
            self.words[token.rstrip("'")] = self.compute(token)


def early_end(steps: list[Step]) -> list[str]:
    """What the first two planes need of these steps. The second's part can be skipped."""
    for_one, for_two = (
        leading_to([slot_of("r0", at) for at in POSITIONS if at[1] < planes], steps)
        for planes in (1, 2)
    )
    made = [step.result for step in for_two]
    held = {value.register for step in for_two for value in step.values if value not in made}
    limit = Value(next(register for register in LOW if register not in held))
    lines = [str(Step("ldr", limit, [LIMIT_SLOT])), line("tst.w", limit, "#1")]
    for is_for_one, run in groupby(for_two, key=lambda step: step in for_one):
        texts = list(map(str, run))
        is_skipped = not is_for_one and len(texts) > 3  # fewer do no harm, and take no longer
        lines += [line("beq", "1f"), *texts, "1:"] if is_skipped else texts
    return lines


def body() -> str:
    """The loop has two rounds. Before it and behind it, the whole state is in memory."""
    before = Round("sp", "r0", {})
    for token in ORDER:
        if token.startswith("+N"):
            before.load(token[1:])
            before.take(token)
    for at in POSITIONS:
        before.load(named("N", *at))
    there = Round("r0", "sp", before.handed_on())
    for token in ORDER:
        there.take(token)
    back = Round("sp", "r0", there.handed_on())
    for token in ORDER:
        back.take(token)
    loop, at_end = there.steps + back.steps, back.handed_on()
    unstored = [at for at in POSITIONS if named(">N", *at) not in ORDER]
    behind = [Step("str", slot_of("r0", at), [at_end[named("A", *at)].value]) for at in unstored]
    for step in loop[[step.mnemonic for step in loop].index("cmp") :]:
        step.may_set_flags = False

    used = {value for step in loop for value in step.values}
    twins = {
        x.value: at_end[name].value for name, x in before.handed_on().items() if x.value in used
    }
    entry = leading_to(twins, before.steps)
    Allocation(entry + loop, twins).improve()
    rest = back.steps[back.branch :]
    loop.insert(-len(rest), Step("bhi", None, [], ".Learly_end"))
    loop.append(Step("bne", None, [], ".Ltwo_rounds"))
    widen_against_stalls(loop)
    parts = [*entry, "    .balign 4", ".Ltwo_rounds:", *loop, *behind, line("b.w", ".Ldone")]
    return "\n".join(map(str, [*parts, ".Learly_end:", *early_end(rest + behind), ".Ldone:"]))


def constant_table() -> str:
    def stored(value: int, half: int) -> str:
        return f"0x{(value << 32 | value) >> PENDING[0, 0, half] & 0xFFFFFFFF:08x}"

    return "\n".join(f"    .word   {stored(e, 0)}, {stored(o, 1)}" for e, o in round_constants())


def rotation_table(sign: int) -> str:
    rows = (", ".join(f"{sign * PENDING[x, y, half] % 32:2}" for x, half in COLUMNS) for y in FIVE)
    return "\n".join(f"    .byte   {row}" for row in rows)


def assembly() -> str:
    return f"""\
/* Generated by common/keccak/m4/generate.py, which explains it. Do not edit. */
#include "keccak_names.h"
#include "thumb.h"

/* void keccak_permute(struct keccak_state *state)
 * Rounds go from the state at r0 to the stack and back. */
function keccak_permute
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve {FRAME_BYTES}
    movw    r1, #:lower16:(.Lconstants - 12 - (.Lhere + 4))
    movt    r1, #:upper16:(.Lconstants - 12 - (.Lhere + 4))
.Lhere:
    add     r1, pc
    and.w   r2, r0, #{TAG_BITS}
    subs    r0, r2
    subs    r2, r1, r2
    adds    r2, #8 * 24
    str     r1, {CONSTANTS_SLOT}
    str     r2, {LIMIT_SLOT}
{body()}
    add.w   sp, sp, #{FRAME_BYTES}
    pop.w   {{r4-r11, pc}}
end_function keccak_permute

/* Those of iota, rotated as lane 0 is. They lie apart from the code, which may be in memory
 * that can only be executed. */
    .section .rodata.keccak_round_constants, "a", %progbits
    .balign 4
.Lconstants:
{constant_table()}

/* How far each word of the state must be rotated to give its true value: left, or else right. */
constant keccak_pending_rotations
{rotation_table(1)}
{rotation_table(-1)}
end_constant keccak_pending_rotations
"""


if __name__ == "__main__":
    print(assembly(), end="")
