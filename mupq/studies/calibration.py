"""Loops whose cycles are known from hardware: builds them, times them and compares."""

import csv
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from mupq.base.errors import Failure
from mupq.base.files import read_lines
from mupq.base.installation import PACKAGE
from mupq.base.links import Board
from mupq.building.builder import Builder
from mupq.model.implementation import Tree
from mupq.reporting.layout import aligned
from mupq.running.protocol import Run

CHIP = "STM32F407"
CREDIT = "Hardware: an STM32F407VET6, timed by Ricardo Kerschbaumer (SimNodus)."
SETTINGS = {  # in the order of firmware/calibration/calibrate.c
    "ws0": "no wait states",
    "ws5_prefetch_caches": "5, prefetch and caches",
    "ws5_caches": "5, caches alone",
    "ws5_off": "5, all off",
}
ACCELERATOR_OFF = "ws5_off"
MOST_PERCENT_EACH, MOST_MEAN_PERCENT_WHEN_OFF = 2, 4
SECONDS = 60

Cycles = Mapping[tuple[str, str], int]  # by loop and setting

# r6 points into SRAM and r7 into flash. The loop starts at its offset in a line of flash.
LOOP = """
    .balign 16
    .thumb_func
loop_{number}:
    push {{r4-r10, lr}}
    mov r6, r0
    mov r7, r1
{presets}
    movw r8, #0x1004
    movt r8, #0xE000
    ldr r0, ={turns}
    b 9f
    .ltorg
    .balign 16
    .skip {padding}
9:  ldr.w r9, [r8]
1:  .rept {repeat}
    {body}
    .endr
    subs r0, #1
    bne 1b
    ldr.w r10, [r8]
    sub r0, r10, r9
    pop {{r4-r10, pc}}
"""
FRAME = """
    .syntax unified
    .text
{loops}
    .balign 32
    .skip 32
    .thumb_func
just_return:
    bx lr
    .balign 4
    .global calibration_loops
calibration_loops:
    .word {names}, 0
"""


@dataclass(frozen=True)
class Loop:
    name: str
    repeat: int
    body: str
    presets: Sequence[str]  # such as "r1=0" and "s0=1.5"
    offset_in_line: int
    turns: int
    hardware: Mapping[str, int]  # by setting

    def _preset_lines(self) -> Iterator[str]:
        for register, value in (preset.split("=") for preset in self.presets):
            if register.startswith("s"):
                bits = int.from_bytes(struct.pack("<f", float(value)), "little")
                yield f"    ldr r0, ={bits}\n    vmov {register}, r0"
            else:
                yield f"    ldr {register}, ={value}"

    def assembly(self, number: int) -> str:
        return LOOP.format(
            number=number,
            presets="\n".join(self._preset_lines()),
            turns=self.turns,
            padding=12 + self.offset_in_line,
            repeat=self.repeat,
            body=self.body,
        )


def published() -> list[Loop]:
    return [
        Loop(
            row["loop"],
            int(row["repeat"]),
            row["body"],
            row["preset"].split(),
            int(row["offset_in_line"]),
            int(row["turns"]),
            {setting: int(row[setting]) for setting in SETTINGS},
        )
        for row in csv.DictReader(read_lines(PACKAGE / "data/hardware-loops.csv"))
    ]


def build(builder: Builder, tree: Tree, loops: Sequence[Loop]) -> Path:
    source = FRAME.format(
        loops="".join(loop.assembly(number) for number, loop in enumerate(loops)),
        names=", ".join(f"loop_{number}" for number in range(len(loops))),
    )
    (tree.path / "calibration_loops.S").write_text(source)
    sources = "mupq/firmware/calibration/calibrate.c", "calibration_loops.S"
    return builder.standalone(tree, sources, "-Imupq/firmware")


def measure(board: Board, program: Path, loops: Sequence[Loop]) -> Cycles:
    with board.start(program) as link:
        (lines,) = Run(link, SECONDS).rounds(0)
    cases = [(loop.name, setting) for loop in loops for setting in SETTINGS]
    figures = [int(line) for line in lines[1::2] if line.isdecimal()]
    if len(figures) != len(cases) + 1 or sum(figures[:-1]) % 2**32 != figures[-1]:
        raise Failure("the firmware's output is damaged: its figures do not add up")
    if 0 in figures:
        raise Failure("the board's cycle counter does not count")
    return dict(zip(cases, figures[:-1], strict=True))


def hardware_of(loops: Sequence[Loop]) -> Cycles:
    return {(loop.name, name): cycles for loop in loops for name, cycles in loop.hardware.items()}


def errors(model: Cycles, truth: Cycles) -> dict[tuple[str, str], float]:
    """In percent."""
    return {case: 100 * (model[case] / truth[case] - 1) for case in model}


def misses(model: Cycles, truth: Cycles) -> Iterator[str]:
    found = errors(model, truth)
    for (loop, setting), error in found.items():
        if setting != ACCELERATOR_OFF and abs(error) > MOST_PERCENT_EACH:
            yield f"{loop} ({SETTINGS[setting]}) is off by more than {MOST_PERCENT_EACH} %"
    mean = fmean(abs(error) for case, error in found.items() if case[1] == ACCELERATOR_OFF)
    if mean > MOST_MEAN_PERCENT_WHEN_OFF:
        yield f"with the accelerator off, the mean error is over {MOST_MEAN_PERCENT_WHEN_OFF} %"


def table(model: Cycles, measured: Mapping[str, Cycles]) -> str:
    """The model beside each source of measured cycles, and its error against that."""
    found = {source: errors(model, cycles) for source, cycles in measured.items()}
    header = ["Loop", "Wait states", "Modelled cycles"]
    header += [heading for source in measured for heading in (source, "Model's error")]
    body, sums = [], []
    for setting, label in SETTINGS.items():
        cases = [case for case in model if case[1] == setting]
        for case in cases:
            pairs = ((f"{measured[x][case]:,}", f"{found[x][case]:+z.1f} %") for x in measured)
            body.append([case[0], label, f"{model[case]:,}", *(x for pair in pairs for x in pair)])
        for source in measured:
            sizes = [abs(found[source][case]) for case in cases]
            sums.append([label, source, f"{fmean(sizes):.2f} %", f"{max(sizes):.2f} %"])
    totals = aligned(["Wait states", "Against", "Mean error", "Largest"], sums, 2)
    return "\n\n".join([aligned(header, body, 2), totals, CREDIT])
