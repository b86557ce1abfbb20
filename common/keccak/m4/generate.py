"""Writes keccak_permute_m4.S: Keccak-f[1600] for the Cortex-M4.  usage: generate.py > FILE

A lane is two words, its even bits (half 0) and its odd bits (half 1): the Keccak team's bit
interleaving. No rotation is ever executed. Each word has a *pending* left rotation, known here,
and EOR and BIC bring their second operand into line for free (Adomnicai, ePrint 2023/773). The
operand order is chosen so that the same rotations are pending after every round.
This file says what is computed, and schedule.py turns that into instructions.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise, product

from schedule import HIGH, LOW, Machine, Pointee, Scheduler, Slot, Step, Value

Column = tuple[int, int]  # x, half: names a parity word C or a word D of theta
HalfPlane = tuple[int, int]  # y, half
Position = tuple[int, int, int]  # x, y, half

FIVE = range(5)
HALVES = "even bits", "odd bits"
COLUMNS: list[Column] = list(product(FIVE, (0, 1)))

# Seven of the ten D words fit in registers. This order, found by search, moves few of them, and
# gives short code. The even bits of plane 0 must come before its odd bits.
HALF_PLANES: list[HalfPlane] = [
    (1, 0), (4, 1), (3, 0), (2, 1), (0, 0), (1, 1), (4, 0), (2, 0), (3, 1), (0, 1),
]  # fmt: skip
FIRST_PARITY: Column = (3, 1)
D_REGISTERS = 7
CHI_ORDER = [3, 1, 4, 2, 0]  # in which one spare register is enough, and iota comes last

# The last half-planes stay in registers for the next round's parities.
KEPT: list[Position] = [(x, *half_plane) for half_plane in HALF_PLANES[-2:] for x in FIVE]

# A caller that reads only the first plane, or the first two, is spared the rest of the last round.
# It says so by a *tag* in the low bits of the state's address: 2 for one plane, and 1 for two.
TAG_BITS = 3

# The frame has the state between two rounds, then these, then the spilled words. The limit is the
# last value of the pointer, less the state's tag.
CONSTANTS_SLOT = Slot("sp", 200)  # points at the odd half of the first constant of two rounds
LIMIT_SLOT = Slot("sp", 204)
FIRST_SPILL_OFFSET = 208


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


def d_needed(half_plane: HalfPlane) -> list[Column]:
    return [rho_pi_source(x, *half_plane)[0][::2] for x in FIVE]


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
    positions: list[Position] = list(product(FIVE, FIVE, (0, 1)))
    while True:
        choice = Inheritance(
            parity={column: int(5 * draw()) for column in COLUMNS},
            d={column: int(2 * draw()) for column in COLUMNS},
            chi={position: 2 * int(2 * draw()) for position in positions},
        )
        pending = dict.fromkeys(positions, 0)
        for _ in COLUMNS:
            pending = choice.after_round(pending)
        if choice.after_round(pending) == pending:
            return choice, pending


INHERITANCE, PENDING = find_stable_inheritance()


def plan_residents() -> list[set[Column]]:
    """The D words in registers during each half-plane: those needed soonest (Belady's rule)."""
    plan, held = [], set(COLUMNS)
    for step, half_plane in enumerate(HALF_PLANES):
        uses = [column for later in HALF_PLANES[step:] for column in d_needed(later)]
        candidates = (held | set(d_needed(half_plane))) & set(uses)
        held = set(sorted(candidates, key=uses.index)[:D_REGISTERS])
        plan.append(held)
    return plan


RESIDENTS = plan_residents()
SPILLED = sorted({column for old, new in pairwise(RESIDENTS) for column in new - old})
FRAME_BYTES = FIRST_SPILL_OFFSET + 4 * len(SPILLED) | 4  # with nine saved registers, 8-aligned


@dataclass(frozen=True)
class Word:
    value: Value
    pending: int

    def rotated(self, amount: int) -> "Word":
        return replace(self, pending=self.pending + amount)


def slot_of(base: str, position: Position) -> Slot:
    x, y, half = position
    return Slot(base, 8 * (x + 5 * y) + 4 * half)


def spill_slot(column: Column) -> Slot | None:
    return Slot("sp", FIRST_SPILL_OFFSET + 4 * SPILLED.index(column)) if column in SPILLED else None


def reloaded(d_words: dict[Column, Word], column: Column, stays_long: bool) -> Word:
    return replace(d_words[column], value=Value(spill_slot(column), stays_long=stays_long))


class Round:
    """The steps from the state at one base to the state at the other."""

    def __init__(self, source: str, target: str) -> None:
        self.source, self.target, self.part = source, target, ""
        self.steps: list[Step] = []
        self.kept: dict[Position, Word] = {}

    def read(self, at: Position) -> Word:
        return Word(Value(slot_of(self.source, at)), PENDING[at])

    def combine(self, mnemonic: str, first: Word, second: Word) -> Word:
        result, shift = Value(), (first.pending - second.pending) % 32
        rotation = f"ror #{shift}" if shift else ""
        self.steps.append(Step(mnemonic, result, [first.value, second.value], rotation, self.part))
        return Word(result, first.pending)

    def parity(self, kept: dict[Position, Word], column: Column) -> Word:
        self.part = f"parity of column {column[0]}, {HALVES[column[1]]}"
        planes = sorted(FIVE, key=lambda y: y != INHERITANCE.parity[column])
        positions = [(column[0], y, column[1]) for y in planes]
        words = [kept.get(at) or self.read(at) for at in positions]
        return reduce(partial(self.combine, "eor"), words)

    def theta(self, kept: dict[Position, Word]) -> dict[Column, Word]:
        """The ten parities form a cycle in which neighbours make a D word. Walk it once."""
        x, half = FIRST_PARITY
        parities = {FIRST_PARITY: self.parity(kept, FIRST_PARITY)}
        parities[FIRST_PARITY].value.stays_long = True
        d_words = {}
        for _ in COLUMNS:
            column, following = ((x + 1) % 5, half), ((x + 2) % 5, 1 - half)
            if following not in parities:
                parities[following] = self.parity(kept, following)
            operands = [parities[name].rotated(amount) for name, amount in d_sources(*column)]
            first, second = operands[::-1] if INHERITANCE.d[column] else operands
            word = d_words[column] = self.combine("eor", first, second)
            word.value.target, word.value.waits = spill_slot(column), True
            word.value.stays_long = column in RESIDENTS[0]
            x, half = following
        return d_words

    def all_planes(self, d_words: dict[Column, Word]) -> None:
        d_words = dict(d_words)
        for step, half_plane in enumerate(HALF_PLANES):
            for column in RESIDENTS[step] - RESIDENTS[max(step - 1, 0)]:
                stays = any(column in later for later in RESIDENTS[step + 1 : step + 2])
                d_words[column] = reloaded(d_words, column, stays)
            self.half_plane(d_words, *half_plane)

    def early_plane(self, d_words: dict[Column, Word], y: int) -> None:
        for half in 0, 1:
            spilled = {column: reloaded(d_words, column, False) for column in SPILLED}
            self.half_plane(d_words | spilled, y, half)

    def half_plane(self, d_words: dict[Column, Word], y: int, half: int) -> None:
        self.part = f"plane {y}, {HALVES[half]}"
        pointer = Value(CONSTANTS_SLOT, CONSTANTS_SLOT)
        if y == 0:  # first in the run of loads, so that the constant need not wait for it
            self.steps.append(Step("", None, [pointer], part=self.part))
        inputs = [
            self.combine("eor", d_words[at[::2]], self.read(at)).rotated(rho)
            for at, rho in (rho_pi_source(x, y, half) for x in FIVE)
        ]
        outputs: dict[int, Word] = {}
        for x in CHI_ORDER:
            at, negated = (x, y, half), (x + 1) % 5
            # Where the input at x + 2 is set, chi leaves the one at x + 1 as it was. Taking its
            # output instead frees a register.
            operand = outputs.get(negated, inputs[negated]) if at in KEPT else inputs[negated]
            masked = self.combine("bic", inputs[(x + 2) % 5], operand)
            first, second = (masked, inputs[x]) if INHERITANCE.chi[at] else (inputs[x], masked)
            word = self.combine("eor", first, second)
            if x == y == 0:
                word = self.combine("eor", word, self.constant(pointer, half))
            assert word.pending % 32 == PENDING[at]
            word.value.target = slot_of(self.target, at)
            word.value.waits = at in KEPT or x == CHI_ORDER[-1]
            outputs[x] = word
            if at in KEPT:
                self.kept[at] = word

    def constant(self, pointer: Value, half: int) -> Word:
        """Fetches iota's. Once in two rounds, that moves the pointer on and compares it."""
        is_first = self.target == "sp"
        advances = is_first and half == 1
        constant = Value(Pointee(pointer, (12 if is_first else 4) + 4 * half, advances))
        self.steps.append(Step("", None, [pointer, constant], part=self.part))
        if advances:
            self.steps.append(Step("cmp", None, [pointer, Value(LIMIT_SLOT)], part=self.part))
        return Word(constant, PENDING[0, 0, half])


@dataclass(frozen=True)
class Handover:
    """What one turn of the loop leaves to the next."""

    registers: dict[Position, int]  # of the kept words
    unstored: list[Position]


def early_end(machine: Machine, d_words: dict[Column, Word]) -> list[str]:
    """The first two planes of the last round, from the end of its theta."""
    last = Round("sp", "r0")
    last.early_plane(d_words, 0)
    last.steps.append(Step("tst", None, [Value(LIMIT_SLOT)], "#1", last.part))
    one_plane = len(last.steps)
    last.early_plane(d_words, 1)
    scheduler = Scheduler(machine, last.steps, [])
    scheduler.flush()
    scheduler.run(until=one_plane)
    scheduler.flush()
    machine.branch("beq", ".Ldone")
    scheduler.run()
    scheduler.flush()
    return machine.lines


def two_rounds(entry: Handover) -> tuple[list[str], Handover]:
    kept = {at: Word(Value(target=slot_of("r0", at)), PENDING[at]) for at in KEPT}
    machine = Machine(
        registers={kept[at].value: register for at, register in entry.registers.items()},
        waiting=[kept[at].value for at in entry.unstored],
    )
    there, back = Round("r0", "sp"), Round("sp", "r0")
    d_words = there.theta(kept)
    first_theta = len(there.steps)
    there.all_planes(d_words)
    d_words = back.theta(there.kept)
    second_theta = len(there.steps) + len(back.steps)
    back.all_planes(d_words)

    positions = {word.value: at for at, word in back.kept.items()}
    scheduler = Scheduler(machine, there.steps + back.steps, positions)
    for end in first_theta, second_theta:
        scheduler.run(until=end)
        scheduler.flush(but=1)  # the words of the state are about to be loaded again
    early = early_end(machine.branch("bhi", ".Learly_end"), d_words)
    scheduler.run()
    for value in [value for value in machine.waiting if value not in positions]:
        machine.store(value)
    registers = {at: machine.registers[value] for value, at in positions.items()}
    following = Handover(registers, [positions[value] for value in machine.waiting])
    machine.branch("bne", ".Ltwo_rounds")
    scheduler.flush()
    machine.branch("b", ".Ldone")
    return [".Ltwo_rounds:", *machine.lines, *early, ".Ldone:"], following


def body() -> str:
    """The loop must end with the kept words where it expects them. Repeat until it does."""
    entry = Handover(dict(zip(KEPT, reversed(LOW + HIGH), strict=False)), KEPT)
    for _ in range(10):
        loop, following = two_rounds(entry)
        if following == entry:
            start = Machine()
            for at, register in entry.registers.items():
                start.transfer("ldr", register, slot_of("r0", at))
            return "\n".join([*start.lines, "    .balign 4", *loop])
        entry = following
    raise AssertionError("the registers do not settle: choose another order of the half-planes")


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
