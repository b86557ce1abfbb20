"""One number of a finished table."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from mupq.model.spread import Spread

SKIPPED, FAILED = "skipped", "failed"  # measures that have no number; the second follows a kind


def _folded(name: str) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", name)).casefold()


@dataclass(frozen=True)
class Figure:
    setting: tuple[str, ...]  # platform, placement, compiler, flags
    scheme: str
    implementation: str
    measure: str  # such as "sign cycles", or for the fast clock "sign cycles at 168 MHz"
    value: int
    spread: Spread | None = field(default=None, compare=False)  # of the rounds behind a mean
    by_seed: Mapping[tuple[int, int], int] = field(default_factory=dict, compare=False)  # and round

    @property
    def platform(self) -> str:
        return self.setting[0]

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.scheme, self.implementation, self.measure

    @property
    def key(self) -> tuple[str, str, str]:
        """The subject, whichever case or dashes an editor gave its names."""
        return _folded(self.scheme), _folded(self.implementation), self.measure

    @property
    def is_at_fast_clock(self) -> bool:
        return " MHz" in self.measure

    @property
    def has_number(self) -> bool:
        return not self.measure.endswith((SKIPPED, FAILED))
