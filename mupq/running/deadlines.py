"""How long a round may take. On a real board that follows from the work that it is known to be."""

from collections.abc import Mapping

from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import Implementation
from mupq.running.jobs import Deadline

KnownCycles = Mapping[tuple[str, str], int]  # of a round, by scheme and implementation

EMULATED_SECONDS = 300
DEBUG_SLOWDOWN = 10
UNKNOWN_CYCLES = 20_000_000_000  # three times the slowest round in the shipped table
MARGIN = 4  # for wait states, slower RAM, -Os, and a test round's second key pair
SPARE_SECONDS = 60
SECONDS_TO_START = 15
# No round sends more than this: a signed message of 100 kB and its keys, in hex.
WIRE_BITS = 10 * 2 * 110_000


def seconds_a_round(build: BuildOptions, main: str, cycles: int | None) -> float:
    """`cycles` are those at the benchmark clock."""
    platform = build.platform
    if not platform.is_physical:
        return EMULATED_SECONDS
    computing = MARGIN * (cycles or UNKNOWN_CYCLES) / (build.megahertz(main) * 1e6)
    return round(SPARE_SECONDS + WIRE_BITS / platform.baud + computing)


def deadline(
    build: BuildOptions, timeout: float | None, known: KnownCycles, each: Implementation, main: str
) -> Deadline:
    """`timeout` is the user's own limit for a round."""
    slowdown = DEBUG_SLOWDOWN if build.optimisation == Optimisation.DEBUG else 1
    a_round = slowdown * seconds_a_round(build, main, known.get((each.base_scheme, each.name)))
    to_start = SECONDS_TO_START if build.platform.is_physical else EMULATED_SECONDS
    return Deadline(timeout or a_round, to_start)
