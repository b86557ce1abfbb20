"""profile, compare and chart."""

import csv
import re
import shutil
import xml.etree.ElementTree as ET
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT, SIGM4, check, refused, result, sigm4, toy_tree

from mupq.base.errors import UsageError
from mupq.reporting import report, result_files
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of

COMMITTED = ROOT / "benchmarks.csv"


def texts_in(svg):
    return [element.text for element in ET.parse(svg).iter() if element.tag.endswith("text")]


def number(pattern, text):
    return int(re.search(pattern, text)[1].replace(",", ""))


def test_a_profile_of_a_foreign_folder_agrees_with_its_firmware(here):
    words = "toy", "--from", toy_tree(here, "deep"), "--ram", "256"
    output = check(*SIGM4, "profile", *words, "--top", "99", "--summary", "summary.csv")
    check(*SIGM4, "bench", *words, "--nohashing", "--nosize")
    measured = {str(figure.measure): figure.value for figure in read_figures(here)}
    signing = output.split("toy - deep, sign")[1].split("toy - deep, verify")[0]
    assert 0 < measured["sign cycles"] - number(r": ([\d,]+) modelled", signing) < 80
    assert number(r"Deepest stack: ([\d,]+)", signing) == measured["sign stack"]
    assert "in crypto_sign > misbehave\n" in signing
    assert "Keccak permutations: 1," in signing
    assert re.search(r"^memmove +1 ", signing, re.MULTILINE)
    assert "sha3_256_inc_finalize > sponge_squeeze > keccak_permute" in signing
    assert any(text.startswith("keccak_permute 8") for text in texts_in("profile-toy-deep.svg"))
    rows = list(csv.DictReader(Path("summary.csv").read_text().splitlines()))
    assert [row["permutations"] for row in rows] == ["0", "1", "1"]


def test_a_profile_is_not_misled_by_interrupts_or_tail_calls(here):
    """Signing takes several wraps of SysTick. The count is the specification's, less the 147 tree
    nodes above the leaves that wait in the signature."""
    output = check(*SIGM4, "profile", "perk-128-fast-3", "--impl", "m4", "--top", "999")
    signing = output.split(", sign")[1].split(", verify")[0]
    assert number(r"permutations: ([\d,]+)", signing) == pytest.approx(8570 - 147, rel=0.02)
    assert re.search(r"^commit_party +990 ", signing, re.MULTILINE)
    assert "systick" not in output
    assert "keccak_permute >" not in output


@pytest.mark.parametrize("scheme", ["perk-128-fast-3", "cross-rsdp-1-fast", "cross-rsdpg-1-fast"])
def test_no_hot_loop_has_an_unaligned_access(here, scheme):
    """The message has 59 bytes, so what follows it lies at odd places, in sponges and in memory."""
    output = check(*SIGM4, "profile", scheme, "--impl", "m4", "--unaligned")
    _, _, signing, verifying = output.split(f"{scheme} - m4, ")
    for operation in signing, verifying:
        cycles = number(r"([\d,]+) modelled", operation)
        assert number(r"Unaligned accesses: ([\d,]+)", operation) < cycles / 10_000
    assert re.search(r"Unaligned accesses: [1-9]", output)  # those of the few that are not hot


def tree(name, cycles=20000, stack=500, **changes):
    result_files.store(Path(name), [result("speed", 1000, cycles, 3, **changes)])
    result_files.store(Path(name), [result("stack", 7000, stack, 8, **changes)])
    return name


def table_of(name):
    text = report.comma_separated(rows_of(result_files.load(Path(name)), {}))
    return list(csv.reader(text.splitlines()))


def test_growth_beyond_the_threshold_is_a_regression(here):
    old = tree("old")
    assert "REGRESSION" not in check(*SIGM4, "compare", old, tree("level", 20200, 400))
    done = sigm4("compare", old, tree("worse", 20201))
    refused(done, 1, "1 of 6 figures")
    assert re.search(r"sign cycles \(modelled\) +20,000 +20,201 +1.010 +REGRESSION", done.stdout)
    check(*SIGM4, "compare", old, "worse", "--threshold", "2%")
    refused(sigm4("compare", old, tree("deeper", stack=504), "--threshold", "0"), 1, "1 of 6")


def saved(name, old="", new=""):
    text = report.comma_separated(rows_of(result_files.load(Path(name)), {}))
    assert old in text
    Path("new.csv").write_text(text.replace(old, new))
    return Path("new.csv")


def regressions(new):
    old = read_figures(Path("old"))
    return Comparison(old, read_figures(new, must_be_whole=True), 1, False).regressions()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("toy (1 executions),m4", "TOY (1 Executions),M4"),
        ("toy (1 executions),m4", "toy\u00a0(1\u00a0executions),\u200bm4\u3000"),
        ("toy (1 executions),m4", "toy,m4 (older than its source)"),
        ("(mean)", "(avg)"),
        ("Sign [cycles] (mean)", "sign\u00a0[cycles]  (Average)"),
    ],
)
def test_what_is_clear_in_a_table_is_read(here, old, new):
    tree("old")
    assert regressions(saved(tree("slow", 40000), old, new)) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1000,40000,", "1000,n/a,", "no figure for 'sign cycles'"),
        ("1000,40000,", "1000,0,", "sign cycles is 0"),
        ("1000,40000,", "1000,,", "not a whole number"),
        ("toy (1 executions),m4", ",m4", "its scheme is empty"),
        ("toy (1 executions),m4", "toy (1 executions),", "its implementation is empty"),
        ("toy (1 executions),m4", ",", "its scheme is empty"),
        ("Sign [cycles] (mean)", "Signing", "the heading 'signing'"),
        ("Scheme,Implementation,.text", "Scheme,Impl,.text", "should be Implementation"),
    ],
)
def test_what_is_damaged_in_a_table_is_refused(here, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        read_figures(saved(tree("slow", 40000), old, new))


def test_a_table_cut_anywhere_gives_no_wrong_figure(here):
    path = saved(tree("old", stack=5080))
    text, whole = path.read_text(), set(read_figures(path))
    for length in range(len(text)):
        path.write_text(text[:length])
        with suppress(UsageError):
            assert set(read_figures(path)) <= whole
    path.write_text("Scheme,Implementation,Total [bytes]\ntoy,m4,5")
    with pytest.raises(UsageError, match="ends inside a figure"):
        read_figures(path)


def test_an_operation_that_no_longer_runs_is_a_regression(here):
    assert regressions(saved(tree("old"), "1000,1000,1000,20000", "n/a,n/a,n/a,n/a")) == 2


def test_a_name_keeps_its_brackets(here):
    names = {x.implementation for x in read_figures(saved(tree("old"), ",m4,", ",m4 (unrolled),"))}
    assert names == {"m4 (unrolled)"}


def test_a_tree_with_links_or_damage(here):
    old, new = tree("old"), tree("new", 40000)
    Path("new/speed").rename("elsewhere")
    Path("new/speed").symlink_to("../elsewhere")
    Path("new/loop").symlink_to(".")
    assert regressions(Path(new)) == 1
    Path("new/loop").unlink()
    (file,) = Path("elsewhere").rglob("2*")
    file.write_bytes(file.read_bytes()[:-20])
    refused(sigm4("compare", old, new), 2, "is damaged: it is cut short")
    shutil.rmtree("elsewhere")
    refused(sigm4("compare", old, new), 2, "a link to nothing")


def test_a_part_passes_and_names_what_it_lacks_unless_it_must_be_complete(here):
    old, new = tree("old"), tree("new")
    shutil.rmtree("new/speed")
    lacking = "NEW lacks toy m4: keypair cycles, sign cycles, verify cycles"
    done, agreement = sigm4("compare", old, new), "All 3 figures agree, to within 0.0 %"
    assert (done.returncode, done.stderr.splitlines()) == (0, [lacking, agreement])
    assert sigm4("compare", old, new, "--complete").returncode == 1
    check(*SIGM4, "compare", new, old, "--complete")


def test_a_chart_of_what_was_not_run(here):
    check(*SIGM4, "chart", "qruov-5-q7-l10", "--results", COMMITTED)
    assert "not run on the board" in texts_in("chart.svg")
    for stack in "0", "n/a":
        path = saved(tree(f"stack {stack[0]}"), ",500,", f",{stack},")
        refused(sigm4("chart", "--results", path), 2, "sign stack")


def test_no_longer_fitting_is_a_regression(here):
    result_files.store(Path("new"), [replace(result("skipped"), reason="too big")])
    assert sigm4("compare", tree("old"), "new").returncode == 1


def test_what_cannot_be_compared(here):
    old, board = tree("old"), tree("board", platform="stm32f4discovery")
    refused(sigm4("compare", old, board), 2, "platforms differ", "--across-platforms")
    check(*SIGM4, "compare", old, board, "--across-platforms")
    refused(sigm4("compare", old, COMMITTED), 2, "nothing to compare")
    refused(sigm4("compare", old, ROOT / "LICENSE"), 2, "not a CSV table")
    refused(sigm4("compare", old, "none"), 2, "No such file")
    tree("old", flags="-Os")
    check(*SIGM4, "compare", old, tree("same"))
    refused(sigm4("compare", old, tree("other", flags="-O0")), 2, "more than once")


@pytest.mark.parametrize(
    ("delimiter", "quoting", "spelling", "encoding"),
    [
        (",", csv.QUOTE_MINIMAL, lambda n: str(n), "utf-8"),
        (",", csv.QUOTE_ALL, lambda n: f"{n:,}", "utf-8-sig"),
        (";", csv.QUOTE_MINIMAL, lambda n: f"{n:,}".replace(",", ".") + ",00", "cp1252"),
        (";", csv.QUOTE_MINIMAL, lambda n: f"{n:,}".replace(",", "\u202f"), "utf-8"),
        ("\t", csv.QUOTE_MINIMAL, lambda n: f"{n}.0", "utf-16"),
    ],
)
def test_a_table_that_has_been_through_a_spreadsheet(here, delimiter, quoting, spelling, encoding):
    lines = [["My figures"], [], *table_of(tree("old", 4_386_919_257))]
    with Path("saved.csv").open("w", newline="", encoding=encoding) as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerows([spelling(int(x)) if x.isdigit() else x for x in line] for line in lines)
    assert set(read_figures(Path("saved.csv"))) == set(read_figures(Path("old")))


def test_a_figure_that_a_spreadsheet_has_rounded_is_refused(here):
    text = "\n".join(map(",".join, table_of(tree("old")))).replace("20000", "2.00E+04", 1)
    Path("rounded.csv").write_text(text)
    refused(sigm4("compare", "old", "rounded.csv"), 2, "'2.00E+04', not a whole number")


def test_a_few_sets_are_held_to_the_committed_figures(here):
    schemes = "perk-128-fast-3", "cross-rsdp-1-fast", "cross-rsdpg-1-fast", "qruov-1-q127-l3"
    check(*SIGM4, "bench", *schemes, "--impl", "m4", "--no-aio", "-i", "10", "--nohashing", "-j1")
    if read_figures(here)[0].setting.compiler != read_figures(COMMITTED)[0].setting.compiler:
        pytest.skip("the committed figures are from another compiler")
    output = check(*SIGM4, "compare", COMMITTED, "benchmarks", "--threshold", "0")
    assert (output.count(" 1.000"), "noise" in output) == (4 * 7, False)


def test_the_committed_charts_and_table_are_those_of_the_committed_figures(here):
    words = (
        "ml-dsa-44",
        "perk-128-fast-3",
        "cross-rsdp-1-fast",
        "--results",
        shutil.copy(COMMITTED, "copy.csv"),
    )
    check(*SIGM4, "chart", *words, "--table", "table.md")
    assert Path("table.md").read_text().split() == (ROOT / "docs/figures.md").read_text().split()
    assert {"m4stack", "cross-2.2-m4opt", "Keccak alone, in m4"} <= set(texts_in("chart.svg"))
    check(*SIGM4, "chart", "--results", ROOT / "docs/scratch.csv", "--against", "scratch")
    assert "perk-128-fast-3 m4, sign" in texts_in("chart.svg")
    done = sigm4("chart", *words, "--against", "scratch")
    assert (done.returncode, "two amounts" in done.stderr.splitlines()[-1]) == (2, True)
