"""How fast the virtual board is: the time that `sigm4 run` takes over a benchmark firmware."""

import re
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from mupq.base import processes
from mupq.base.errors import Failure

OURS = [sys.executable, "-m", "mupq"]
TRIES = 3


@dataclass(frozen=True)
class Timing:
    seconds: float
    cycles: int  # of the timed operations


def _timed(command: Sequence[str], program: Path) -> Timing:
    started = time.monotonic()
    output = processes.output_of([*command, "run", program], Failure(f"{command[0]} run failed"))
    seconds = time.monotonic() - started
    return Timing(seconds, sum(map(int, re.findall(r"cycles:\s+(\d+)", output))))


def measure(program: Path, commands: Sequence[Sequence[str]]) -> list[Timing]:
    """The best of several tries, in which the commands take turns."""
    tries = [[_timed(command, program) for command in commands] for _ in range(TRIES)]
    return [min(each, key=lambda x: x.seconds) for each in zip(*tries, strict=True)]


def table(timings: Mapping[tuple[str, int], Sequence[Timing]]) -> str:
    """By implementation and clock: ours, and perhaps another sigm4's."""
    header = ["Firmware", "MHz", "Seconds", "Million modelled cycles a second"]
    header += ["The other's seconds", "Speed against the other"]
    body = []
    for (name, megahertz), (ours, *others) in timings.items():
        body.append([name, megahertz, ours.seconds, round(ours.cycles / ours.seconds / 1e6)])
        body[-1] += [x for other in others for x in (other.seconds, other.seconds / ours.seconds)]
    return tabulate(body, header[: len(body[0])], floatfmt=".2f")
