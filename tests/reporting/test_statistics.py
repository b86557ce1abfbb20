"""Statistics, noise in comparisons, the user's own labels, and LaTeX."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import SIGM4, check, refused, result, seeded, sigm4, toy_tree

from mupq.model.spread import Spread, is_noise
from mupq.reporting import latex, report, result_files
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of

ONLY_SPEED = "--nostack", "--nohashing", "--nosize"
VARYING = [20_000, 50_000, 20_100, 90_000, 35_000, 20_200, 50_300, 35_100]


def rounds(signing, seed=0):
    return [
        replace(result("speed", 1000, cycles, 3), seed=seed, round=number)
        for number, cycles in enumerate(signing)
    ]


def tree(name, signing, seed=0):
    result_files.store(Path(name), rounds(signing, seed))
    return Path(name)


def verdict(old, new):
    signing = Comparison(read_figures(old), read_figures(new), 1, False).pairs[1]
    return signing.verdict(1), signing.before.value, signing.after.value


def test_the_statistics_of_a_known_sample():
    """For 1 to 10, the deviation is 3.0277, and t is 2.2622."""
    text = report.comma_separated(rows_of(rounds(range(1000, 11000, 1000)), {}), True)
    assert "toy,m4,Sign,10,5500,2166,5500,3028,1450,9550,9910\n" in text
    assert "toy,m4,Sign,1,7,n/a,7,n/a,n/a,n/a,n/a\n" in report.comma_separated(
        rows_of(rounds([7]), {}), True
    )


@pytest.mark.parametrize("sizes", [(5, 30), (20, 1)])
def test_equal_sources_are_called_noise_19_times_in_20(sizes):
    draw, calls = seeded(), []
    for _ in range(2000):
        old, new = ([draw.gauss(100, 10) for _ in range(size)] for size in sizes)
        calls.append(
            is_noise(sum(new) / len(new) - sum(old) / len(old), Spread.of(old), Spread.of(new))
        )
    assert 0.92 < sum(calls) / len(calls) < 0.975


def test_paired_seeds_show_what_would_else_drown_in_noise(here):
    old, slower = tree("old", VARYING), [x * 103 // 100 for x in VARYING]
    assert verdict(old, tree("same seed", slower))[0] == "REGRESSION"
    assert verdict(old, tree("other seed", slower, seed=1))[0] == "noise"
    assert verdict(old, tree("fewer rounds", VARYING[:2])) == ("", 35_000, 35_000)
    assert verdict(old, tree("shuffled", [60_000, *VARYING[2:], 50_000]))[0] == "noise"
    assert verdict(old, tree("far slower", [10 * x for x in VARYING], seed=1))[0] == "REGRESSION"
    done = sigm4("compare", old, "other seed")
    refused(done, 0, "1 of the figures grew by what may be noise")


def test_a_tables_extremes_tell_how_much_one_round_may_differ(here):
    Path("old.csv").write_text(report.comma_separated(rows_of(rounds(VARYING), {}), True))
    assert verdict(Path("old.csv"), tree("unlucky", [70_000]))[0] == "noise"
    assert verdict(Path("old.csv"), tree("slow", [200_000]))[0] == "REGRESSION"


def test_bench_says_when_the_rounds_are_too_few(here):
    words = "bench", "toy", "--from", toy_tree(here, "ref", "varies"), *ONLY_SPEED
    refused(sigm4(*words), 0, "toy - varies: its sign time varies by", "1 round is too few")
    assert len(result_files.load(Path("benchmarks"))[0]) == 2
    done = sigm4(*words, "--impl", "varies", "-i", 6)
    refused(done, 0, "6 rounds are too few")
    assert re.search(r"Sign +6( +[\d,]+){7}\n", done.stdout)


def test_labels_that_the_code_prints_are_kept_and_tabulated(here):
    done = sigm4("bench", "toy", "--from", toy_tree(here, "prints"), "-i", 3, "--seed", 9)
    refused(done, 0, "its cycles include the time")
    assert {x.seed for x in result_files.load(Path("benchmarks"))[0]} == {9, None}
    Path("table.csv").write_text(table := check(*SIGM4, "tables", "csv"))
    assert re.findall(r"toy,prints,(\w+,[\w &]*(?:cycles|seed),[\d,]*\d),", table) == [
        "speed,ntt_& cycles,6,800,700,900",
        "speed,its seed,3,5,5,5",
    ]
    check(*SIGM4, "compare", "table.csv", "benchmarks", "--complete")
    paper = check(*SIGM4, "tables", "latex", "t*", "--statistics")
    assert r"toy & prints & speed & ntt\_\& cycles & 6 & 800 & 700 & 900 \\" in paper
    assert paper.count(r"\toprule") == paper.count("modelled, not measured on hardware.}") == 6
    refused(sigm4("tables", "latex", "absent"), 2, "absent")


def test_latex_keeps_any_name_as_text():
    assert latex.escaped("[a]_b--c\n50% \\input{x} é→") == (
        r"{[}a]\_b-{-}c 50\% \textbackslash{}input\{x\} é(U+2192)"
    )
    many = [replace(result("stack", 1, 2, 3), scheme=f"s{n}") for n in range(latex.ROWS_A_PAGE + 1)]
    assert latex.tables(rows_of(many, {})).count(r"\begin{table}") == 2
