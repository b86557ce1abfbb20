"""What programs run on. Each board's facts stand once, in mk/platforms/.

docs/adding-a-board.md explains them.
"""

import configparser
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

from mupq.base.errors import UsageError
from mupq.base.files import read_lines
from mupq.base.installation import ROOT

KIB = 1024
SERIAL_PORT, OPENOCD_CONFIG = "serial", "openocd.cfg"  # in the folder of a board


class RunsOn(StrEnum):
    MODEL = "model"  # the virtual board
    PROBE = "probe"  # a real one
    QEMU = "qemu"
    HOST = "host"


@dataclass(frozen=True)
class Platform:
    """The fields are the names of a record's file, in lower case."""

    name: str
    runs_on: RunsOn
    same_as: str = ""  # the platform whose programs it runs
    chip: str = ""
    cpu: str = "cortex-m4"
    flash_origin: int = 0
    flash_kib: int = 0
    ram_origin: int = 0
    ram_kib: int = 0  # for data and stack
    ram_name: str = ""
    sram_kib: int = 0  # all that lies at ram_origin, if that is more
    ccm_origin: int = 0
    ccm_kib: int = 0
    linker_script: str = ""
    fast_mhz: int = 0
    benchmark_mhz: int = 0  # none where cycles mean nothing
    hal_folder: str = ""
    opencm3_family: str = ""
    defines: str = ""
    openocd_board: str = ""
    openocd_commands: str = ""
    openocd_target: str = ""  # for the probe of a virtual board
    qemu_machine: str = ""
    virtual_chip: str = ""  # the description that the virtual board takes
    baud: int = 0
    serial_adapter: str = ""  # its wiring; none if the port is the probe's own

    @property
    def is_host(self) -> bool:
        return self.runs_on == RunsOn.HOST

    @property
    def is_physical(self) -> bool:
        return self.runs_on == RunsOn.PROBE

    @property
    def is_modelled(self) -> bool:
        return self.runs_on == RunsOn.MODEL

    @property
    def has_cycles(self) -> bool:
        return self.benchmark_mhz > 0

    @property
    def board(self) -> str:
        """Platforms that agree in this have the same memories."""
        return self.same_as or self.name

    @property
    def chip_description(self) -> str:
        return self.virtual_chip or "STM32F407"

    @property
    def wiring_advice(self) -> str:
        if self.serial_adapter:
            return f"check the adapter: {self.serial_adapter}, {self.baud} baud"
        return f"check that the port is the ST-LINK's own, at {self.baud} baud"


HOST = Platform("host", RunsOn.HOST)
DEFAULT, DEFAULT_PHYSICAL = "virtual", "stm32f4discovery"
NEEDED = ["runs_on", "chip", "flash_origin", "flash_kib", "ram_origin", "ram_kib", "ram_name"]
NEEDED += ["linker_script", "fast_mhz", "baud"]
NEEDED_TO_RUN = {RunsOn.PROBE: ["openocd_board"], RunsOn.QEMU: ["qemu_machine"]}


def _assignments(path: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(
        delimiters=(":=", "?=", "="), inline_comment_prefixes=("#",), interpolation=None
    )
    parser.read_file(["[record]", *read_lines(path)], path.name)
    return dict(parser["record"])


def _value(name: str, text: str) -> Any:
    kind = Platform.__annotations__[name]
    try:
        return int(text, 0) if kind is int else kind(text)
    except ValueError:
        raise ValueError(f"{name.upper()} is {text!r}, not a number") from None


def _read(path: Path) -> Platform:
    facts = _assignments(path)
    if other := facts.get("same_as"):
        if not path.with_stem(other).is_file():
            raise ValueError("SAME_AS names no platform")
        facts = _assignments(path.with_stem(other)) | facts
    if unknown := set(facts) - (set(Platform.__annotations__) - {"name"}):
        raise ValueError(f"{min(unknown).upper()} means nothing")
    if facts.get("runs_on") not in (kinds := [x.value for x in RunsOn if x != RunsOn.HOST]):
        raise ValueError(f"RUNS_ON must be one of {', '.join(kinds)}")
    for name in NEEDED + NEEDED_TO_RUN.get(RunsOn(facts["runs_on"]), []):
        if not facts.get(name):
            raise ValueError(f"it has no {name.upper()}")
    return Platform(path.stem, **{name: _value(name, text) for name, text in facts.items()})


@cache
def platforms() -> dict[str, Platform]:
    found = []
    for path in sorted((ROOT / "mk/platforms").glob("*.mk")):
        try:
            found.append(_read(path))
        except (ValueError, configparser.Error) as cause:
            raise UsageError(f"{path}: {cause}") from None
    in_order = sorted([*found, HOST], key=lambda each: list(RunsOn).index(each.runs_on))
    return {each.name: each for each in in_order}


def model_of(platform: Platform) -> Platform | None:
    alike = (x for x in (platform, *platforms().values()) if x.board == platform.board)
    return next((each for each in alike if each.is_modelled), None)


def is_modelled(name: str) -> bool:
    """Results may name a platform that has no record here."""
    return name in platforms() and platforms()[name].is_modelled
