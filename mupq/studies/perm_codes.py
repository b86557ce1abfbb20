"""The numbers of the permutation library's three codes, for one length."""

import math
import textwrap
from collections.abc import Iterable
from itertools import count, pairwise
from typing import NamedTuple

LONGEST = 4096
LANES = 8
MOST_DIGITS = 11  # 12! < 2^32 < 13!


class Route(NamedTuple):
    steps: int
    unevenness: int  # the sum of the squares of the runs' lengths
    bits: int
    cut: int
    before: "Route | None"


def run_bound(start: int, end: int) -> int:
    """The product of the radices of digits `start` to `end` - 1."""
    return math.prod(range(start + 1, end + 1))


def width(bound: int) -> int:
    return (bound - 1).bit_length()


def quasi_bits(cuts: list[int]) -> int:
    return sum(width(run_bound(*run)) for run in pairwise(cuts))


class Search:
    """Shortest paths over the cut points, from digit 1 to the end, by runs that fit a word."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.widths: dict[int, dict[int, int]] = {length: {}}  # by start, then number of digits
        self.words_needed = {length: 0}
        for start in range(length - 1, 0, -1):
            sizes = range(1, min(length - start, MOST_DIGITS) + 1)
            bounds = {size: run_bound(start, start + size) for size in sizes}
            self.widths[start] = {size: width(x) for size, x in bounds.items() if x < 2**32}
            self.words_needed[start] = 1 + self.words_needed[start + max(self.widths[start])]
        self.fewest_words = self.words_needed[1]

    def _extend(
        self, routes: Iterable[Route], sizes: range, words_left: int, even: bool = False
    ) -> list[Route]:
        """By one run. Of the routes that end alike and can still get there, it keeps the best."""
        longer = [
            Route(
                route.steps,
                route.unevenness + (size**2 if even else 0),
                route.bits + bits,
                route.cut + size,
                route,
            )
            for route in routes
            for size, bits in self.widths[route.cut].items()
            if size in sizes and self.words_needed[route.cut + size] <= words_left
        ]
        return _best_for_each_end(longer)

    def _cuts(self, routes: Iterable[Route]) -> list[int]:
        route = next((route for route in routes if route.cut == self.length), None)
        cuts = []
        while route:
            cuts.append(route.cut)
            route = route.before
        return cuts[::-1]

    def smallest(self, words: int) -> list[int]:
        """The fewest bits."""
        routes = [Route(0, 0, 0, 1, None)]
        for done in range(1, words + 1):
            routes = self._extend(routes, range(MOST_DIGITS + 1), words - done)
        return self._cuts(routes)

    def usual(self) -> list[int]:
        """Balanced, in as few whole vectors as that allows."""
        fewest = -(-self.fewest_words // LANES) * LANES
        counts = (min(words, self.length - 1) for words in count(fewest, LANES))
        return next(filter(None, map(self.balanced, counts)))

    def balanced(self, words: int) -> list[int]:
        """As in the paper, where a vector works on eight words, a digit of each at a step. Its runs
        differ by at most one digit. The fewest steps come first, then the most even runs,
        and then the fewest bits."""
        routes = [Route(0, 0, 0, 1, None)]
        for first in range(0, words, LANES):
            found = []
            for steps in range(1, MOST_DIGITS + 1):
                vector = [route._replace(steps=route.steps + steps) for route in routes]
                for done in range(first + 1, min(first + LANES, words) + 1):
                    vector = self._extend(
                        vector, range(steps - 1, steps + 1), words - done, even=True
                    )
                found += vector
            routes = _best_for_each_end(found)
        return self._cuts(routes)


def _best_for_each_end(routes: list[Route]) -> list[Route]:
    worst_first = sorted(routes, key=lambda route: route[:3], reverse=True)
    return list({route.cut: route for route in worst_first}.values())


def pair_bits(length: int) -> int:
    return width(length**2)


def rank_bits(length: int) -> int:
    return width(math.factorial(length))


def header(length: int, cuts: list[int], prefix: str = "") -> str:
    bounds = [(end, run_bound(start, end)) for start, end in pairwise(cuts)]
    runs = " ".join(f"RUN({end},{bound},{width(bound)})" for end, bound in bounds)
    table = " \\\n    ".join(textwrap.wrap(runs, 84)).replace(",", ", ")
    return f"""\
/* perm_config.h for permutations of length {length}. perm.h explains it. */
#define PERM_LENGTH {length}
#define PERM_NAME(name) {prefix and prefix + "##"}name

#define PERM_PAIR_BITS {pair_bits(length)}
#define PERM_PAIR_RADIX {math.isqrt(2 ** pair_bits(length))}
#define PERM_RANK_BYTES {-(-rank_bits(length) // 8)}

/* For each run: the digit that it ends before, the product of its radices, and its bits. */
#define PERM_QUASI_BITS {quasi_bits(cuts)}
#define PERM_QUASI_RUNS(RUN) \\
    {table}
"""
