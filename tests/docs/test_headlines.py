"""The README's headlines and the manual's derived tables are those of the committed figures."""

import re
import runpy
from fractions import Fraction
from types import SimpleNamespace

import pytest
from support import ROOT, SCHEMES

script = SimpleNamespace(**runpy.run_path(str(ROOT / "docs/update_figures.py")))
BENCHMARKS, SCRATCH = ROOT / "benchmarks.csv", ROOT / "docs/scratch.csv"
TEXTS = {page.name: page.read_text() for page in script.PAGES}


@pytest.fixture(scope="module")
def sizes():
    return script.listed_sizes()


@pytest.fixture(scope="module")
def tables(sizes):
    return script.Tables(BENCHMARKS, SCRATCH, sizes).by_name()


def stale(texts, tables):
    return {name for name, text in texts.items() if script.updated(text, tables) != text}


def test_the_pages_have_the_committed_figures(tables):
    assert stale(TEXTS, tables) == set(), "run make charts"


def test_each_table_stands_once(tables):
    names = [found[2] for text in TEXTS.values() for found in script.REGION.finditer(text)]
    assert sorted(names) == sorted(tables)


def test_each_base_set_has_a_row_to_choose_from(tables):
    by_level = "\n".join(table for name, table in tables.items() if name.startswith("level-"))
    assert sorted(re.findall(r"^\| `(\S+)` \|", by_level, re.MULTILINE)) == SCHEMES


def test_an_edited_figure_is_noticed_on_any_page(tables):
    def edited(region):
        return region[0].replace("|", "| 1", 1)

    with_figures = {name for name, text in TEXTS.items() if script.REGION.search(text)}
    texts = {name: script.REGION.sub(edited, text, count=1) for name, text in TEXTS.items()}
    assert with_figures and stale(texts, tables) == with_figures


def test_a_changed_measurement_is_noticed(sizes, tmp_path):
    mean_of_signing = r"^(perk-128-fast-3 \(\d+ executions\),m4,(?:\d+,){3})"
    slower = re.sub(mean_of_signing, r"\g<1>9", BENCHMARKS.read_text(), flags=re.MULTILINE)
    (tmp_path / "slower.csv").write_text(slower)
    tables = script.Tables(tmp_path / "slower.csv", SCRATCH, sizes).by_name()
    assert stale(TEXTS, tables)


def test_a_bound_is_rounded_so_that_it_stays_true():
    ratios = [Fraction(6199, 1000), Fraction(7001, 1000)]
    assert (script.least(ratios), script.most(ratios)) == ("6.19", "7.01")
    exact = [Fraction(115, 100)]  # as a float, this is below 1.15
    assert (script.least(exact), script.most(exact)) == ("1.15", "1.15")
