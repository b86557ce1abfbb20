"""How an operation's time varies from round to round, and what that leaves uncertain."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean

CONFIDENCE = 0.95
NORMAL_REACH = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
# Fewer rounds too often miss a retry that one in twenty makes, since 0.95 ** 60 is 4.6 %.
ROUNDS_FOR_A_MARGIN = 60
SKEW_OF_RETRIES = 2  # of a geometric number of attempts; a sample tends to show less


def _reach(degrees_of_freedom: int) -> float:
    """Student's t: how many standard errors a confidence interval reaches to each side."""
    from scipy.special import stdtrit  # only now, since it takes a while to load

    return float(stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2))


@dataclass(frozen=True)
class Spread:
    """Of at least two rounds."""

    rounds: int
    mean: float
    deviation: float
    skew: float = 0

    @staticmethod
    def of(values: Sequence[float]) -> "Spread | None":
        if (rounds := len(values)) < 2:
            return None
        mean = fmean(values)
        second, third = (fmean([(x - mean) ** power for x in values]) for power in (2, 3))
        deviation = math.sqrt(second * rounds / (rounds - 1))
        return Spread(rounds, mean, deviation, second and third / second**1.5)

    @staticmethod
    def from_range(rounds: int, mean: int, width: int) -> "Spread | None":
        """For a table, which has only the extremes. Blom's formula gives the expected largest of
        that many normal values."""
        if rounds < 2:
            return None
        largest = NormalDist().inv_cdf((rounds - 0.375) / (rounds + 0.25))
        return Spread(rounds, mean, width / (2 * largest))

    def arm(self, skew: float) -> float:
        """How far the confidence interval of the mean reaches towards a tail of that skew. The
        second term is the first of the Cornish-Fisher expansion of Student's statistic."""
        root = math.sqrt(self.rounds)
        errors = _reach(self.rounds - 1) + max(skew, 0) * (2 * NORMAL_REACH**2 + 1) / (6 * root)
        return errors * self.deviation / root

    @property
    def margin(self) -> float | None:
        """The interval's longer arm, if there are rounds enough to vouch for it."""
        if self.rounds < ROUNDS_FOR_A_MARGIN:
            return None
        return self.arm(max(abs(self.skew), SKEW_OF_RETRIES))

    def rounds_for(self, share: float) -> int:
        """After which the margin would be that share of the mean."""

        def is_enough(rounds: int) -> bool:
            margin = replace(self, rounds=rounds).margin
            return margin is not None and margin <= share * self.mean

        return bisect_left(range(1 << 40), True, key=is_enough)


def is_noise(difference: float, old: Spread | None, new: Spread | None) -> bool:
    """Student's test of two means. A few rounds may agree by chance, so the sides pool their
    variance, unless their own ones leave more doubt. A side of one round has none of its own."""
    if not (known := [side for side in (old, new) if side]):
        return False
    freedom = sum(x.rounds - 1 for x in known)
    pooled = sum((x.rounds - 1) * x.deviation**2 for x in known) / freedom
    together = pooled * sum(1 / x.rounds if x else 1 for x in (old, new))
    apart = sum(x.deviation**2 / x.rounds for x in known)
    return abs(difference) < _reach(freedom) * math.sqrt(max(together, apart))


def is_paired_noise(pairs: Sequence[tuple[int, int]]) -> bool:
    """Tests the ratio of the two means, for rounds with the same random bytes. It is uncertain by
    as much as the rounds stray from it. If none went the other way, it is real, however few."""
    changes = [new - old for old, new in pairs]
    ratio = sum(new for _, new in pairs) / sum(old for old, _ in pairs)
    strays = Spread.of([new - ratio * old for old, new in pairs])
    if not (strays and min(changes) < 0 < max(changes)):
        return False
    return abs(fmean(changes)) < strays.arm(-strays.skew if ratio > 1 else strays.skew)
