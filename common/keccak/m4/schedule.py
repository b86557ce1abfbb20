"""Turns straight-line logic on words into Thumb-2: it places loads and stores, and picks registers.

It serves two clocks at once. Without wait states each instruction takes a cycle, but a run of
loads takes one more unless a store follows it, so some stores wait for the next run. With five wait
states the flash gives 16 bytes in six cycles, so what counts is size. Whatever can have a 16-bit
encoding therefore gets one of the low registers, which that encoding needs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

LOW, HIGH = [*range(1, 8)], [8, 9, 10, 11, 12, 14]  # r0 points at the state
LONGEST_SHORT_OFFSET = {"sp": 1020, "r0": 124}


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
    source: "Slot | Pointee | None" = None  # where it is loaded from, when it is first needed
    target: Slot | None = None  # where it is stored
    waits: bool = False  # with that store, for a run of loads
    stays_long: bool = False  # and so should leave the low registers to others


@dataclass(frozen=True)
class Pointee:
    pointer: Value
    offset: int
    advances: bool  # the pointer, by that offset


@dataclass
class Step:
    """result = first OP shifted second.

    Without a result it is a comparison, whose flags then stay as they are. Without a mnemonic
    either, it only has its operands loaded.
    """

    mnemonic: str
    result: Value | None
    operands: Sequence[Value]
    shift: str = ""
    part: str = ""  # a run of loads serves one part only


def name_of(register: int) -> str:
    return "lr" if register == 14 else f"r{register}"


@dataclass
class Machine:
    registers: dict[Value, int] = field(default_factory=dict)
    waiting: list[Value] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    keeps_flags: bool = False

    def emit(self, mnemonic: str, is_short: bool, *operands: object) -> None:
        mnemonic += ".n" if is_short else ".w"
        self.lines.append(f"    {mnemonic:<7} {', '.join(str(x) for x in operands if x)}")

    def branch(self, mnemonic: str, label: str) -> "Machine":
        """Returns the machine as it arrives at the label."""
        self.emit(mnemonic, False, label)
        return Machine(dict(self.registers), list(self.waiting), [f"{label}:"])

    def free(self) -> list[int]:
        return [register for register in LOW + HIGH if register not in self.registers.values()]

    def transfer(self, mnemonic: str, register: int, slot: Slot) -> None:
        self.emit(mnemonic, register in LOW and slot.is_near, name_of(register), slot)

    def store(self, value: Value) -> None:
        assert value.target
        self.waiting.remove(value)
        self.transfer("str", self.registers[value], value.target)


class Scheduler:
    def __init__(self, machine: Machine, steps: Sequence[Step], kept: Iterable[Value]) -> None:
        self.machine, self.steps, self.now = machine, steps, 0
        self.last_use = {value: i for i, step in enumerate(steps) for value in step.operands}
        self.last_use |= dict.fromkeys(kept, len(steps))
        self.unshifted = {x for step in steps if self.may_be_short(step) for x in step.operands}

    @staticmethod
    def may_be_short(step: Step) -> bool:
        return step.mnemonic in ("eor", "bic") and not step.shift

    def is_needed(self, value: Value, step: int) -> bool:
        return self.last_use.get(value, -1) >= step

    def forget_the_dead(self, step: int) -> None:
        machine = self.machine
        for value in list(machine.registers):
            if not self.is_needed(value, step) and value not in machine.waiting:
                del machine.registers[value]

    def claim(self, value: Value) -> int:
        is_near = any(isinstance(x, Slot) and x.is_near for x in (value.source, value.target))
        wants_low = (is_near or value in self.unshifted) and not value.stays_long
        self.machine.registers[value] = self.machine.free()[0 if wants_low else -1]
        return self.machine.registers[value]

    def by_urgency(self) -> list[Value]:
        return sorted(self.machine.waiting, key=lambda value: self.last_use.get(value, -1))

    def has_room_for(self, loads: Sequence[Value]) -> bool:
        """Whether the steps that follow these loads find a register for each result."""
        held = {*self.machine.registers, *loads}
        for i, step in enumerate(self.steps[self.now :], self.now):
            if not held.issuperset(step.operands) or not held.intersection(loads):
                break
            held = {value for value in held if self.is_needed(value, i + 1)}
            held |= {step.result} if step.result else set()
            if len(held) > len(LOW + HIGH):
                return False
        return True

    def load(self, value: Value) -> None:
        machine, source = self.machine, value.source
        if isinstance(source, Slot):
            assert all(source != other.target for other in machine.waiting)
            machine.transfer("ldr", self.claim(value), source)
        else:
            assert source
            pointer, register = machine.registers[source.pointer], self.claim(value)
            address = f"[{name_of(pointer)}, #{source.offset}]"
            if source.advances:
                address += "!"
                machine.waiting.append(source.pointer)
            is_short = pointer in LOW and register in LOW and not source.advances
            machine.emit("ldr", is_short, name_of(register), address)

    def run_of_loads(self) -> None:
        machine, part = self.machine, self.steps[self.now].part
        steps = takewhile(lambda step: step.part == part, self.steps[self.now :])
        wanted = (x for step in steps for x in step.operands)
        loads = [x for x in dict.fromkeys(wanted) if x.source and x not in machine.registers]
        while len(machine.free()) < len(set(loads) & set(self.steps[self.now].operands)):
            machine.store(self.by_urgency()[0])
            self.forget_the_dead(self.now)
        loads = loads[: len(machine.free())]
        while not self.has_room_for(loads):
            loads.pop()
        for value in loads:
            self.load(value)
        for value in self.by_urgency()[:1]:
            machine.store(value)
        self.forget_the_dead(self.now)

    def compute(self, step: Step, result: Value) -> None:
        machine = self.machine
        sources = [machine.registers[value] for value in step.operands]
        self.forget_the_dead(self.now + 1)
        while not machine.free():
            machine.store(self.by_urgency()[0])
            self.forget_the_dead(self.now + 1)
        if self.may_be_short(step) and not machine.keeps_flags and set(sources) <= set(LOW):
            for own, other in [sources, sources[::-1]][: 1 + (step.mnemonic == "eor")]:
                if own in machine.free():
                    machine.registers[result] = own
                    return machine.emit(f"{step.mnemonic}s", True, name_of(own), name_of(other))
        registers = map(name_of, [self.claim(result), *sources])
        return machine.emit(step.mnemonic, False, *registers, step.shift)

    def run(self, until: int | None = None) -> None:
        """Goes on from where it last stopped."""
        machine = self.machine
        for step in self.steps[self.now : until]:
            if not self.now or step.part != self.steps[self.now - 1].part:
                machine.lines.append(f"    /* {step.part} */")
            if not set(step.operands) <= set(machine.registers):
                self.run_of_loads()
            if step.result:
                self.compute(step, step.result)
                if step.result.target:
                    machine.waiting.append(step.result)
                    if not step.result.waits:
                        machine.store(step.result)
            elif step.mnemonic:
                registers = [name_of(machine.registers[value]) for value in step.operands]
                machine.emit(step.mnemonic, False, *registers, step.shift)
                machine.keeps_flags = True
            self.now += 1
            self.forget_the_dead(self.now)

    def flush(self, but: int = 0) -> None:
        """Makes all waiting stores but so many."""
        for value in self.by_urgency()[: max(len(self.machine.waiting) - but, 0)]:
            self.machine.store(value)
        self.forget_the_dead(self.now)
