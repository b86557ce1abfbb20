"""Figures that the clock on the wall, or the size of the RAM, rules out."""

from collections.abc import Mapping, Sequence

from mupq.base.errors import Failure
from mupq.model.build_options import BuildOptions

Rounds = Sequence[Mapping[str, int]]

DRIFT = 1.1  # their clock may be a little off ours
HOST_TICKS_A_SECOND = DRIFT * 1e9
EMULATED_TICKS_A_SECOND = 1e13  # an emulator skips the time that the processor sleeps


def check_times(rounds: Rounds, labels: Sequence[str], seconds: float, build: BuildOptions) -> None:
    """`labels` are those of times that do not overlap, and `seconds` cover the whole run."""
    platform = build.platform
    rate = HOST_TICKS_A_SECOND if platform.is_host else EMULATED_TICKS_A_SECOND
    rate = DRIFT * build.timed_mhz * 1e6 if platform.is_physical else rate
    total = sum(figures[label] for figures in rounds for label in labels)
    most = max(total, *(value for figures in rounds for value in figures.values()))
    if most > rate * seconds:
        unit = "nanoseconds" if platform.is_host else "cycles"
        raise Failure(f"the firmware reports {most:,} {unit}, but only {seconds:.1f} s have passed")


def check_stack(rounds: Rounds, build: BuildOptions) -> None:
    if (most := max(value for x in rounds for value in x.values())) > build.ram_kib * 1024:
        raise Failure(
            f"the firmware reports {most:,} bytes of stack, in {build.ram_kib} KiB of RAM"
        )
