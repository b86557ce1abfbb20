"""Writes keccak_permute_m4.S: Keccak-f[1600] for the Cortex-M4.  usage: generate.py > FILE

A lane is two words, its even bits (half 0) and its odd bits (half 1): the Keccak team's bit
interleaving. No rotation is ever executed. Each word has a *pending* left rotation, known here,
and EOR and BIC bring their second operand into line for free (Adomnicai, ePrint 2023/773). The
operand order is chosen so that the same rotations are pending after every round.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

Column = tuple[int, int]  # x, half: names a parity word C or a word D of theta
HalfPlane = tuple[int, int]  # y, half
Position = tuple[int, int, int]  # x, y, half

FIVE = range(5)
COLUMNS: list[Column] = list(product(FIVE, (0, 1)))

# Seven of the ten D words fit in registers. This order, found by search, moves few of them. It ends
# in plane 0, where iota wants spare registers.
HALF_PLANES: list[HalfPlane] = [
    (1, 1), (4, 0), (2, 1), (3, 0), (0, 0), (3, 1), (2, 0), (4, 1), (1, 0), (0, 1),
]  # fmt: skip
FIRST_PARITY: Column = (0, 1)

# r0 points at the state. The last half-plane stays in registers for the next round's parities.
REGISTERS = [*range(1, 13), 14]
KEPT_REGISTERS = REGISTERS[-5:]
KEPT: list[Position] = [(x, *HALF_PLANES[-1]) for x in FIVE]

# The frame: the state between two rounds, the address of the next round constants, spilled words.
END_OF_CONSTANTS = 1  # with which none of them begins
CONSTANTS_SLOT = 200
FIRST_SPILL_SLOT = 204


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


def plan_residents(order: list[HalfPlane]) -> list[set[Column]]:
    """The D words in registers during each half-plane: those needed soonest (Belady's rule)."""
    plan, held = [], set(COLUMNS)
    for step, half_plane in enumerate(order):
        uses = [column for later in order[step:] for column in d_needed(later)]
        candidates = (held | set(d_needed(half_plane))) & set(uses)
        held = set(sorted(candidates, key=uses.index)[: 6 if half_plane[0] == 0 else 7])
        plan.append(held)
    return plan


RESIDENTS = plan_residents(HALF_PLANES)
SPILLED = sorted({column for old, new in pairwise(RESIDENTS) for column in new - old})
FRAME_BYTES = FIRST_SPILL_SLOT + 4 * len(SPILLED) | 4  # with nine saved registers, 8-aligned


@dataclass(frozen=True)
class Word:
    register: int
    pending: int

    def __str__(self) -> str:
        return "lr" if self.register == 14 else f"r{self.register}"

    def rotated(self, amount: int) -> "Word":
        return replace(self, pending=self.pending + amount)


def address(base: str, position: Position) -> str:
    x, y, half = position
    return f"[{base}, #{8 * (x + 5 * y) + 4 * half}]"


def spill_slot(column: Column) -> str:
    return f"[sp, #{FIRST_SPILL_SLOT + 4 * SPILLED.index(column)}]"


@dataclass
class Code:
    """A run of loads stalls for a cycle unless a store follows it, so stores wait for one."""

    lines: list[str] = field(default_factory=list)
    live: set[int] = field(default_factory=set)
    waiting: list[tuple[Word, str]] = field(default_factory=list)

    def emit(self, mnemonic: str, *operands: object) -> None:
        self.lines.append(f"    {mnemonic:<7} {', '.join(map(str, operands))}")

    def comment(self, text: str) -> None:
        self.lines.append(f"    /* {text} */")

    def free_registers(self) -> list[int]:
        busy = self.live | {word.register for word, _ in self.waiting}
        return [register for register in REGISTERS if register not in busy]

    def claim(self, register: int | None, pending: int) -> Word:
        register = register or self.free_registers()[0]
        assert register in self.free_registers()
        self.live.add(register)
        return Word(register, pending)

    def release(self, *words: Word) -> None:
        self.live -= {word.register for word in words}

    def load(self, source: str, pending: int = 0, into: int | None = None) -> Word:
        word = self.claim(into, pending)
        self.emit("ldr.w", word, source)
        return word

    def store_waiting(self, keep: int) -> None:
        while len(self.waiting) > keep:
            self.emit("str.w", *self.waiting.pop(0))

    def end_loads(self) -> None:
        self.store_waiting(max(len(self.waiting) - 1, 0))

    def combine(self, mnemonic: str, first: Word, second: Word, into: int | None = None) -> Word:
        result = self.claim(into, first.pending)
        shift = (first.pending - second.pending) % 32
        self.emit(mnemonic, result, first, second, *([f"ror #{shift}"] if shift else []))
        return result

    def merge(self, first: Word, second: Word, into: int | None = None) -> Word:
        """The XOR of two words that are not needed again."""
        self.release(first, second)
        return self.combine("eor.w", first, second, into)


def parity(code: Code, source: str, kept: dict[Position, Word], column: Column) -> Word:
    planes = sorted(FIVE, key=lambda y: y != INHERITANCE.parity[column])
    positions = [(column[0], y, column[1]) for y in planes]
    words = [kept.get(at) or code.load(address(source, at), PENDING[at]) for at in positions]
    code.waiting.sort(key=lambda store: (store[0] not in words, store[0].register in code.live))
    code.end_loads()
    total = words[0]
    for word in words[1:]:
        total = code.merge(total, word)
    return total


def theta(code: Code, source: str, kept: dict[Position, Word]) -> dict[Column, Word]:
    """The ten parities form a cycle in which neighbours make a D word. Walk it once."""
    code.comment("theta")
    x, half = FIRST_PARITY
    parities = {FIRST_PARITY: parity(code, source, kept, FIRST_PARITY)}
    d_words = {}
    for step in range(10):
        column, following = ((x + 1) % 5, half), ((x + 2) % 5, 1 - half)
        if following not in parities:
            parities[following] = parity(code, source, kept, following)
        else:
            code.store_waiting(keep=0 if column in SPILLED else 1)
            code.release(parities[following])
        if step > 0:
            code.release(parities[x, half])
        operands = [parities[name].rotated(amount) for name, amount in d_sources(*column)]
        first, second = operands[::-1] if INHERITANCE.d[column] else operands
        word = d_words[column] = code.combine("eor.w", first, second, code.free_registers()[-1])
        if column in SPILLED:
            code.waiting.append((word, spill_slot(column)))
        if column not in RESIDENTS[0]:
            code.release(word)
        x, half = following
    return d_words


def chi(
    code: Code, inputs: list[Word], constant: Word | None, step: int, target: str
) -> dict[Position, Word]:
    outputs = {}
    for x in FIVE:
        at = (x, *HALF_PLANES[step])
        into = KEPT_REGISTERS[x] if at in KEPT else None
        masked = code.combine("bic.w", inputs[(x + 2) % 5], inputs[(x + 1) % 5], into)
        code.release(masked)
        operands = (masked, inputs[x]) if INHERITANCE.chi[at] else (inputs[x], masked)
        word = code.combine("eor.w", *operands, into)
        if x == 0 and constant:
            word = code.merge(word, constant, word.register)
        assert word.pending % 32 == PENDING[at]
        outputs[at] = word
        code.waiting.append((word, address(target, at)))
        if at not in KEPT:
            code.release(word)
            code.store_waiting(keep=x == 4)
    code.release(*inputs)
    return outputs


def half_plane(
    code: Code, d_words: dict[Column, Word], step: int, source: str, target: str
) -> dict[Position, Word]:
    y, half = HALF_PLANES[step]
    code.comment(f"plane {y}, {('even', 'odd')[half]} bits")
    pointer = code.load(f"[sp, #{CONSTANTS_SLOT}]") if y == 0 else None
    sources = [rho_pi_source(x, y, half) for x in FIVE]
    words = [code.load(address(source, at), PENDING[at]) for at, _ in sources]
    for column in sorted(RESIDENTS[step] - RESIDENTS[max(step - 1, 0)]):
        highest = code.free_registers()[-1]
        d_words[column] = code.load(spill_slot(column), d_words[column].pending, highest)
    constant = None
    second_round, last = target == "r0", step == len(HALF_PLANES) - 1
    if pointer:
        if not (second_round and last):
            code.release(pointer)
        slot = f"[{pointer}, #{8 * second_round + 4 * half}]"
        constant = code.load(slot, PENDING[0, 0, half])
    code.end_loads()

    inputs = []
    for word, (at, rho) in zip(words, sources, strict=True):
        code.release(word)
        inputs.append(code.combine("eor.w", d_words[at[::2]], word, word.register).rotated(rho))
    leaving = RESIDENTS[step] - (set() if last else RESIDENTS[step + 1])
    code.release(*(d_words[column] for column in leaving))
    if pointer and second_round and last:
        end = code.claim(None, 0)
        code.emit("ldr.w", end, f"[{pointer}, #16]!")
        code.emit("str.w", pointer, f"[sp, #{CONSTANTS_SLOT}]")
        code.emit("cmp.w", end, f"#{END_OF_CONSTANTS}")
        code.release(pointer, end)
    return chi(code, inputs, constant, step, target)


def body() -> str:
    code = Code()
    kept = {
        at: code.load(address("r0", at), PENDING[at], register)
        for at, register in zip(KEPT, KEPT_REGISTERS, strict=True)
    }
    code.waiting = [(word, address("r0", at)) for at, word in kept.items()]
    code.lines.append(".Ltwo_rounds:")
    for source, target in ("r0", "sp"), ("sp", "r0"):
        d_words = theta(code, source, kept)
        for step in range(len(HALF_PLANES)):
            kept = half_plane(code, d_words, step, source, target)
    code.emit("bne.w", ".Ltwo_rounds")
    code.store_waiting(keep=0)
    return "\n".join(code.lines)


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
    movw    r1, #:lower16:(.Lconstants - (.Lhere + 4))
    movt    r1, #:upper16:(.Lconstants - (.Lhere + 4))
.Lhere:
    add     r1, pc
    str     r1, [sp, #{CONSTANTS_SLOT}]
{body()}
    add.w   sp, sp, #{FRAME_BYTES}
    pop.w   {{r4-r11, pc}}
end_function keccak_permute

/* Those of iota, rotated as lane 0 is, and their end. They lie apart from the code, which may be in
 * memory that can only be executed. */
    .section .rodata.keccak_round_constants, "a", %progbits
    .balign 4
.Lconstants:
{constant_table()}
    .word   {END_OF_CONSTANTS}

/* How far each word of the state must be rotated to give its true value: left, or else right. */
constant keccak_pending_rotations
{rotation_table(1)}
{rotation_table(-1)}
end_constant keccak_pending_rotations
"""


if __name__ == "__main__":
    print(assembly(), end="")
