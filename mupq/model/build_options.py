"""Everything about a build that is not its sources."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from mupq.model.implementation import Implementation, Limit
from mupq.model.platforms import Platform
from mupq.model.results import TIMED_KINDS

KEY_PLACES = {
    Limit.NONE: "",
    Limit.KEY_IN_CCM: ", the public key in CCM",
    Limit.NO_KEYPAIR: ", the public key in flash",
    Limit.VERIFY_ONLY: ", the public key in flash",
}


class Optimisation(StrEnum):
    SPEED = "speed"
    SIZE = "size"
    DEBUG = "debug"


@dataclass(frozen=True)
class BuildOptions:
    platform: Platform
    optimisation: Optimisation = Optimisation.SPEED
    lto: bool = False
    all_in_one: bool = True
    iterations: int = 1
    round_trips: int = 15  # of the test firmware
    scratch: int = 0
    other_ram_kib: int | None = None  # than the platform's
    opencm3: Path | None = None
    sanitize: bool = False
    openmp: bool = False
    valgrind: bool = False
    openssl: Path | None = None
    cpu: str = ""  # if not the platform's
    secrets_seed: int = 0  # of the randomness in the main that `ct` follows
    signs_apart: bool = False  # from a buffer other than that of the signed message
    pqm4_common: bool = False  # a foreign folder gets its own checkout's hashing, and not ours
    on_fast_clock: bool = False  # for the timed mains; the others always are

    @property
    def ram_kib(self) -> int:
        return self.other_ram_kib or self.platform.ram_kib

    @property
    def timed_mhz(self) -> int:
        return self.platform.fast_mhz if self.on_fast_clock else self.platform.benchmark_mhz

    def megahertz(self, main: str) -> int:
        return self.timed_mhz if main in TIMED_KINDS else self.platform.fast_mhz

    def limit(self, each: Implementation) -> Limit:
        is_ample = self.platform.is_host or self.ram_kib >= each.ample_ram_kib
        return Limit.NONE if is_ample else each.limit

    def placement(self, each: Implementation) -> str:
        """As results record it."""
        ram = self.platform.ram_name
        if self.ram_kib != self.platform.ram_kib:
            ram = f"SRAM of another size than {ram}"
        key = KEY_PLACES[self.limit(each)]
        return f"code in flash, data and stack in {ram} ({self.ram_kib} KiB){key}"


@dataclass(frozen=True)
class Setting:
    """The compiler's version line, and those of its flags that can change the code."""

    compiler: str
    flags: str
