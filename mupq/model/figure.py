"""One number that results give, and that can be compared or drawn."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from mupq.model.results import Draw, Setting, at_clock
from mupq.model.spread import Spread


class Quantity(StrEnum):
    """Its value is the kind of result that gives it."""

    CYCLES = "speed"
    STACK = "stack"
    NANOSECONDS = "host"
    SIZE = "size"
    SKIPPED = "skipped"
    FAILED = "failed"


WORDS = {Quantity.CYCLES: "cycles", Quantity.NANOSECONDS: "median nanoseconds"}


class Measure(NamedTuple):
    quantity: Quantity
    of: str = ""  # an operation's label, or the kind of result that failed
    fast_mhz: int = 0

    def __str__(self) -> str:
        word = WORDS.get(self.quantity, self.quantity)
        return at_clock(f"{self.of} {word}".lstrip(), self.fast_mhz)

    @property
    def unit(self) -> tuple[Quantity, int]:
        """Cycles at one clock are not those at another."""
        return self.quantity, self.fast_mhz


def _folded(name: str) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", name)).casefold()


@dataclass(frozen=True)
class Figure:
    setting: Setting
    scheme: str
    implementation: str
    measure: Measure
    value: int
    spread: Spread | None = field(default=None, compare=False)  # of the rounds behind a mean
    by_draw: Mapping[Draw, int] = field(default_factory=dict, compare=False)
    own_flags: str = field(default="", compare=False)  # if they are not the setting's

    @property
    def subject(self) -> tuple[str, str, Measure]:
        return self.scheme, self.implementation, self.measure

    @property
    def label(self) -> str:
        """Figures with a prepared key are never taken for the others."""
        return (
            f"{self.implementation}, prepared" if self.setting.is_prepared else self.implementation
        )

    @property
    def names(self) -> tuple[str, str]:
        """Whichever case or dashes an editor gave them."""
        return _folded(self.scheme), _folded(self.label)

    @property
    def has_number(self) -> bool:
        return self.measure.quantity not in (Quantity.SKIPPED, Quantity.FAILED)
