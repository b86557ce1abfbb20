"""Everything about a build that is not its sources."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.model.implementation import UNLIMITED_RAM_KIB, Implementation, Limit
from mupq.model.platforms import Platform
from mupq.model.results import PREPARED_KEY, TIMED_KINDS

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
    hardened: bool = False
    prepared: bool = False  # the mains sign and verify with a prepared key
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
    namespace: str = ""  # the prefix of a plain folder's names, if not the one in its api.h

    def check(self) -> None:
        platform = self.platform
        library = f"lib/libopencm3_{platform.opencm3_family}.a"
        if self.opencm3 and not (self.opencm3 / library).is_file():
            raise UsageError(f"OPENCM3_DIR has no {library}: build it first")
        if not (self.opencm3 or platform.hal_folder or platform.is_host):
            raise UsageError(f"{platform.name} needs OPENCM3_DIR, the path of a built libopencm3")

    def at_clock(self, megahertz: int | None, option: str) -> "BuildOptions":
        """As the user has asked by that option, if at all."""
        platform = self.platform
        if not megahertz or megahertz == platform.benchmark_mhz:
            return self
        if not platform.has_cycles:
            raise UsageError(
                f"{option} needs a board that counts cycles, and {platform.name} does not"
            )
        if megahertz != platform.fast_mhz:
            clocks = f"{platform.benchmark_mhz} or {platform.fast_mhz} MHz"
            raise UsageError(
                f"{option} is {megahertz}, but {platform.name} counts cycles at {clocks}"
            )
        return replace(self, on_fast_clock=True)

    @property
    def make_variables(self) -> dict[str, str]:
        """Those of pqm4's that a folder's config.mk may ask about."""
        return {
            "PLATFORM": self.platform.name,
            "DEBUG": f"{self.optimisation == Optimisation.DEBUG:d}",
            "OPT_SIZE": f"{self.optimisation == Optimisation.SIZE:d}",
            "LTO": f"{self.lto:d}",
            "AIO": f"{self.all_in_one:d}",
            "MUPQ_ITERATIONS": str(self.iterations),
        }

    @property
    def ram_kib(self) -> int:
        return self.other_ram_kib or self.platform.ram_kib

    @property
    def timed_mhz(self) -> int:
        return self.platform.fast_mhz if self.on_fast_clock else self.platform.benchmark_mhz

    def megahertz(self, main: str) -> int:
        return self.timed_mhz if main in TIMED_KINDS else self.platform.fast_mhz

    def limit(self, each: Implementation) -> Limit:
        is_ample = self.platform.is_host or self.ram_kib >= UNLIMITED_RAM_KIB
        if is_ample:
            return Limit.NONE
        needs_keys = self.prepared and not each.limit.has_precomputed_keys
        return Limit.NO_KEYPAIR if needs_keys else each.limit

    def mains(self, each: Implementation) -> list[str]:
        """Those that can be built. pqm4's test vectors need key generation."""
        listed = each.primitive.host_mains if self.platform.is_host else each.primitive.board_mains
        makes_keys = not self.limit(each).has_precomputed_keys
        return [main for main in listed if makes_keys or main != "testvectors"]

    def placement(self, each: Implementation) -> str:
        """As results record it."""
        ram = self.platform.ram_name
        if self.ram_kib != self.platform.ram_kib:
            ram = f"SRAM of another size than {ram}"
        key = KEY_PLACES[limit := self.limit(each)]
        if self.prepared:
            key = f", {PREPARED_KEY} in {'flash' if limit.has_precomputed_keys else 'RAM'}"
        return f"code in flash, data and stack in {ram} ({self.ram_kib} KiB){key}"
