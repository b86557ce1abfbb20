"""How an operation's time varies from round to round, and what that leaves uncertain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

CONFIDENCE = 0.95
NORMAL_REACH = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def reach(degrees_of_freedom: float) -> float:
    """Student's t: how many standard errors a confidence interval reaches to each side."""
    from scipy.special import stdtrit  # only now, since it takes a while to load

    return float(stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2))


@dataclass(frozen=True)
class Spread:
    """Of at least two rounds."""

    rounds: int
    mean: float
    deviation: float

    @staticmethod
    def of(values: Sequence[float]) -> "Spread | None":
        return Spread(len(values), fmean(values), stdev(values)) if len(values) > 1 else None

    @staticmethod
    def from_range(rounds: int, mean: int, width: int) -> "Spread | None":
        """For a table, which has only the extremes. Blom's formula gives the expected largest of
        that many normal values."""
        if rounds < 2:
            return None
        largest = NormalDist().inv_cdf((rounds - 0.375) / (rounds + 0.25))
        return Spread(rounds, mean, width / (2 * largest))

    @property
    def margin(self) -> float:
        """Half the width of the confidence interval of the mean."""
        return reach(self.rounds - 1) * self.deviation / math.sqrt(self.rounds)

    def rounds_for(self, share: float) -> int:
        """After which the margin would be that share of the mean."""
        return math.ceil((NORMAL_REACH * self.deviation / (share * self.mean)) ** 2)


def is_noise(difference: float, old: Spread | None, new: Spread | None) -> bool:
    """Welch's test of two means. A side of one round is taken to vary as the other does."""
    if not (known := old or new):
        return False
    if not (old and new):
        error = known.deviation * math.sqrt(1 + 1 / known.rounds)
        return abs(difference) < reach(known.rounds - 1) * error
    parts = [(x.deviation**2 / x.rounds, x.rounds - 1) for x in (old, new)]
    if not (variance := sum(part for part, _ in parts)):
        return False
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)
    return abs(difference) < reach(freedom) * math.sqrt(variance)


def is_paired_noise(pairs: Sequence[tuple[int, int]]) -> bool:
    """For rounds with the same random bytes. If none of them went the other way, the difference is
    real, however few they are."""
    changes = [math.log(new / old) for old, new in pairs]
    spread = Spread.of(changes)
    return bool(spread and min(changes) < 0 < max(changes) and abs(spread.mean) < spread.margin)
