"""Statistics, noise in comparisons, and LaTeX."""

import math
import re
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest
from support import refused, result, seeded, sigm4, toy_tree

from mupq.model.spread import ROUNDS_FOR_A_MARGIN, Spread, is_noise, is_paired_noise
from mupq.reporting import latex, report, result_files
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of

ONLY_SPEED = "--nostack", "--nohashing", "--nosize"
VARYING = [20_000, 50_000, 20_100, 90_000, 35_000, 20_200, 50_300, 35_100]
ATTEMPTS, FIXED = 4.25, 0.36  # their mean number, and the share of the mean time that is not theirs


def rounds(times, seed=0):
    return [
        replace(result("speed", 1000, cycles, 3), seed=seed, round=number)
        for number, cycles in enumerate(times)
    ]


def tree(name, times, seed=0):
    result_files.store(Path(name), rounds(times, seed))
    return Path(name)


def verdict(old, new):
    pair = Comparison(read_figures(old), read_figures(new), 1, False).pairs[1]
    return pair.verdict(1), pair.before.value, pair.after.value


def test_the_statistics_of_a_known_sample():
    """For 1 to 100, the deviation is 29.011. t is 1.9842, and a skew of 2 adds 0.2894."""
    for values, cells in [
        (range(1000, 101_000, 1000), "100,50500,6596,50500,29011,5950,95050,99010"),
        (range(1000, 11_000, 1000), "10,5500,n/a,5500,3028,1450,9550,9910"),
        ([7], "1,7,n/a,7,n/a,n/a,n/a,n/a"),
    ]:
        assert f"toy,m4,Sign,{cells}\n" in report.comma_separated(rows_of(rounds(values), {}), True)


def attempts(draw):
    return 1 + int(math.log(1 - draw.random(), 1 - 1 / ATTEMPTS))


def signing(draw, count, fixed=0, growth=0):
    """Like ML-DSA-44's. The mean grows by `growth` of itself, and the fixed part by `fixed`."""
    an_attempt = (1 + growth - FIXED - fixed) / ATTEMPTS
    return round(10**6 * (FIXED + fixed + an_attempt * count + draw.gauss(0, 0.001)))


TIMES = {  # each with a mean of a million
    "rejection sampling": lambda draw: signing(draw, attempts(draw)),
    "a rare retry": lambda draw: draw.gauss(997_000, 3000) + 60_000 * (draw.random() < 0.05),
    "normal": lambda draw: draw.gauss(10**6, 20_000),
}


def rate(trials, happens):
    draw = seeded()
    return fmean(happens(draw) for _ in range(trials))


@pytest.mark.parametrize("time", TIMES)
@pytest.mark.parametrize("count", [ROUNDS_FOR_A_MARGIN, 100])
def test_the_margin_holds_the_true_mean_19_times_in_20(time, count):
    def is_covered(draw):
        spread = Spread.of([TIMES[time](draw) for _ in range(count)])
        return abs(spread.mean - 10**6) <= spread.margin

    assert 0.94 < rate(3000, is_covered) < 0.99


def test_fewer_rounds_get_no_margin_and_bench_asks_for_enough():
    assert Spread.of(range(ROUNDS_FOR_A_MARGIN - 1)).margin is None
    for deviation in 3, 60:
        spread = Spread(5, 100, deviation, 2.5)
        enough = spread.rounds_for(0.02)
        assert replace(spread, rounds=enough).margin <= 2
        assert (replace(spread, rounds=enough - 1).margin or math.inf) > 2


def unpaired_alarms(time, sizes, factor):
    def is_alarm(draw):
        old, new = ([TIMES[time](draw) for _ in range(size)] for size in sizes)
        new = [factor * x for x in new]
        growth = fmean(new) - fmean(old)
        return growth > 0 and not is_noise(growth, Spread.of(old), Spread.of(new))

    return rate(1000, is_alarm)


@pytest.mark.parametrize("time", TIMES)
@pytest.mark.parametrize("sizes", [(3, 3), (2, 10), (10, 2), (10, 10), (5, 30)])
def test_equal_sources_seldom_raise_an_alarm(time, sizes):
    assert unpaired_alarms(time, sizes, 1) < 0.05


def test_a_second_round_does_not_hide_what_one_shows():
    assert 0.7 < unpaired_alarms("normal", (20, 1), 1.06) < unpaired_alarms("normal", (20, 2), 1.06)


@pytest.mark.parametrize(
    ("count", "fixed", "growth", "least", "most"),
    [
        (10, 0.15, 0, 0, 0.055),  # the same mean, though most rounds are slower
        (30, 0.15, 0, 0, 0.05),
        (30, -0.15, 0, 0, 0.05),
        (10, -0.15, 0.085, 0.28, 1),  # a larger mean, though short rounds are faster
        (30, -0.15, 0.085, 0.72, 1),
        (100, -0.15, 0.085, 0.99, 1),
        (2, 0, 0.085, 1, 1),  # every round is slower
    ],
)
def test_pairs_are_judged_by_the_ratio_of_their_means(count, fixed, growth, least, most):
    def is_alarm(draw):
        counts = [attempts(draw) for _ in range(count)]
        pairs = [(signing(draw, x), signing(draw, x, fixed, growth)) for x in counts]
        return sum(new - old for old, new in pairs) > 0 and not is_paired_noise(pairs)

    assert least <= rate(1000, is_alarm) <= most


def test_a_mean_that_grew_is_a_regression_though_short_rounds_got_faster(here):
    draw = seeded()
    counts = [attempts(draw) for _ in range(200)]
    old = tree("old", [signing(draw, x) for x in counts])
    assert verdict(old, tree("new", [signing(draw, x, -0.15, 0.085) for x in counts]))[0] == (
        "REGRESSION"
    )


def test_paired_seeds_show_what_would_else_drown_in_noise(here):
    old, slower = tree("old", VARYING), [x * 103 // 100 for x in VARYING]
    assert verdict(old, tree("same seed", slower))[0] == "REGRESSION"
    assert verdict(old, tree("other seed", slower, seed=1))[0] == "noise"
    assert verdict(old, tree("fewer rounds", VARYING[:2])) == ("", 35_000, 35_000)
    assert verdict(old, tree("shuffled", [60_000, *VARYING[2:], 50_000]))[0] == "noise"
    assert verdict(old, tree("far slower", [10 * x for x in VARYING], seed=1))[0] == "REGRESSION"
    done = sigm4("compare", old, "other seed")
    assert (done.returncode, done.stderr.splitlines()) == (
        0,
        [
            "1 of the figures grew by what may be noise; more rounds (-i) would tell",
            "The figures changed by +0.0 % to +3.0 %",
        ],
    )


def test_a_tables_extremes_tell_how_much_one_round_may_differ(here):
    Path("old.csv").write_text(report.comma_separated(rows_of(rounds(VARYING), {}), True))
    assert verdict(Path("old.csv"), tree("unlucky", [70_000]))[0] == "noise"
    assert verdict(Path("old.csv"), tree("slow", [200_000]))[0] == "REGRESSION"


def test_bench_says_when_the_rounds_are_too_few(here):
    words = "bench", "toy", "--from", toy_tree(here, "ref", "varies"), *ONLY_SPEED
    refused(sigm4(*words), 0, "toy - varies: its sign time varies by", "1 round is too few")
    assert len(result_files.load(Path("benchmarks"))) == 2
    done = sigm4(*words, "--impl", "varies", "-i", 6)
    refused(done, 0, "6 rounds are too few")
    assert re.search(r"Sign +6 +[\d,]+ +n/a( +[\d,]+){5}\n", done.stdout)


def test_latex_keeps_any_name_as_text():
    assert latex.escaped("[a]_b--c\n50% \\input{x} é→") == (
        r"{[}a]\_b-{-}c 50\% \textbackslash{}input\{x\} é(U+2192)"
    )
    many = [replace(result("stack", 1, 2, 3), scheme=f"s{n}") for n in range(latex.ROWS_A_PAGE + 1)]
    assert latex.tables(rows_of(many, {})).count(r"\begin{table}") == 2


def test_latex_divides_a_table_that_is_wider_than_a_page():
    rounds = [replace(result("speed", 1, 2, n), seed=0, round=n) for n in (3, 5)]
    text = latex.tables(rows_of(rounds, {}), with_statistics=True)
    assert r"Operation & Rounds & Mean & 95\% margin & Median \\" in text
    assert r"Operation & Std. dev. & P5 & P95 & P99 \\" in text
