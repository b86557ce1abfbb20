"""The README's headlines and the manual's derived tables are those of the committed figures."""

import re
import runpy
from fractions import Fraction
from types import SimpleNamespace

import pytest
from support import ROOT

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


def test_each_base_set_has_a_row_to_choose_from(sizes):
    rows = re.findall(r"^\| `(\S+)` \| \d", TEXTS["choosing-a-scheme.md"], re.MULTILINE)
    assert sorted(rows) == sorted(x for x in sizes if not x.endswith(("-fy", "-qo")))
    assert len(rows) >= 48


def test_an_edited_headline_is_noticed(tables):
    edited = TEXTS["README.md"].replace("| at least ", "| at least 1", 1)
    assert stale({"README.md": edited}, tables) == {"README.md"}


def test_a_changed_measurement_is_noticed(sizes, tmp_path):
    mean_of_signing = r"^(perk-128-fast-3 \(\d+ executions\),m4,(?:\d+,){3})"
    slower = re.sub(mean_of_signing, r"\g<1>9", BENCHMARKS.read_text(), flags=re.MULTILINE)
    (tmp_path / "slower.csv").write_text(slower)
    tables = script.Tables(tmp_path / "slower.csv", SCRATCH, sizes).by_name()
    assert stale(TEXTS, tables) == {"README.md", "choosing-a-scheme.md", "performance.md"}


def test_a_bound_is_rounded_so_that_it_stays_true():
    ratios = [Fraction(6199, 1000), Fraction(7001, 1000)]
    assert (script.least(ratios), script.most(ratios)) == ("6.19", "7.01")
    exact = [Fraction(115, 100)]  # as a float, this is below 1.15
    assert (script.least(exact), script.most(exact)) == ("1.15", "1.15")


def test_the_headlines_that_no_csv_file_holds_agree_with_their_tables():
    readme = " ".join(TEXTS["README.md"].split())
    (claim,) = re.findall(r"CROSS signs and verifies about ([\d.]+) times as fast", readme)
    (row,) = re.findall(r"^\| CROSS, 18 sets .*", TEXTS["performance.md"], re.MULTILINE)
    _, *ratios = re.findall(r"\| ([\d.]+) \(", row)
    assert [f"{float(x):.1f}" for x in ratios] == [claim, claim]

    (claim,) = re.findall(r"about (\d+) % away from published", readme)
    errors = re.findall(r"\| \d+ \| ([\d.]+) % \|", TEXTS["virtual-board.md"])
    assert [f"{float(x):.0f}" for x in errors] == [claim, claim]
