"""Results belong together by their machine code, and are ordered by their time in UTC."""

import re
import shutil
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from in_process import run
from support import TESTS, check, result, toy_tree

from mupq.base.errors import Failure
from mupq.model.results import UNRECORDED
from mupq.reporting import latex, report, result_files
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import left_out, rows_of

RESULTS = Path("benchmarks")
ONLY_SPEED = "--nostack --nohashing --nosize"


def keep(*results):
    for each in results:
        result_files.store(RESULTS, [each])


def stored():
    return result_files.load(RESULTS, must_be_whole=True)


def speed(cycles, seed=0, name="m4", **changes):
    return replace(result("speed", 1, cycles, 1, **changes), seed=seed, implementation=name)


def shown():
    """The cycles of signing in each row, and what is said of the rest."""
    rows = rows_of(results := stored(), {})
    cycles = [(x.label, sorted(x.values("sign cycles"))) for x in rows if x.kind == "speed"]
    return cycles, list(left_out(results, rows))


def test_one_code_is_one_population_under_any_name_source_or_revision(here):
    keep(speed(10, code="a"), speed(20, 1, code="a", source="other", revision="other"))
    keep(speed(30, 2, "m4@copy", code="a"), speed(10, 0, "m4@copy", code="a"))
    assert shown() == ([("m4", [10, 20, 30]), ("m4@copy", [10, 20, 30])], [])


@pytest.mark.parametrize("field", ["platform", "clock", "placement"])
def test_one_code_is_not_averaged_across_platforms_clocks_or_threads(here, field):
    keep(speed(10, code="a"), speed(20, 1, code="a", **{field: "other"}))
    assert sorted(shown()[0]) == [("m4", [10]), ("m4", [20])]


def test_all_that_is_left_out_is_said(here):
    failure = replace(result("failed", clock="none"), reason="why", measurement="speed")
    keep(failure, replace(failure, kind="skipped"), speed(5), speed(6, code="b"))
    keep(speed(10, code="a"), speed(10, code="a"))
    assert shown() == (
        [("m4", [10])],
        [
            "toy - m4: results are left out (1 speed), which a later run has repeated",
            "toy - m4: results are left out (1 speed), which are of other machine code than that "
            "shown",
            "toy - m4: results are left out (1 failed, 1 skipped), which later results have "
            "overtaken",
            "toy - m4: results are left out (1 speed), whose machine code is not known to be that "
            "shown",
        ],
    )


def test_an_edit_that_changes_no_code_is_no_longer_stale_once_measured(here):
    today = {("toy", "m4", False): "edited"}
    keep(speed(10, code="a"))
    assert [row.stale for row in rows_of(stored(), today)] == [True]
    keep(speed(20, 1, code="a", source="edited"))
    assert [(row.stale, len(row.results)) for row in rows_of(stored(), today)] == [(False, 2)]


@pytest.fixture
def move_to(monkeypatch):
    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


def test_the_latest_goes_by_neither_the_time_zone_nor_the_name(here, move_to):
    began = datetime.now(UTC)
    move_to("EAST-14")
    keep(speed(1000, code="fast"))
    shutil.copytree(RESULTS, "old")
    (file,) = RESULTS.rglob("2*")
    file.rename(file.with_name("29990101000000_0"))
    move_to("WEST+12")
    keep(speed(4900, code="slow"))
    assert [began <= x.time <= datetime.now(UTC) for x in stored()] == [True, True]
    with pytest.raises(Failure, match="1 of 3 figures"):
        run("compare old benchmarks")


def test_a_result_with_a_time_is_later_than_any_without(here):
    shutil.copytree(TESTS / "reporting/format-1/results/speed", RESULTS / "speed")
    old = next(x for x in stored() if x.scheme.startswith("cross"))
    for file in list(RESULTS.rglob("2026*")):
        file.rename(file.with_name(file.name.replace("2026", "2999")))
    keep(replace(old, provenance=replace(old.provenance, code="a")))
    (row,) = (x for x in rows_of(stored(), {}) if x.scheme == old.scheme)
    assert [x.provenance.code for x in row.results] == ["a"]


def test_own_flags_share_the_table_and_show_in_every_form(here):
    keep(speed(10, code="a"), speed(20, name="pqm4", code="b"))
    shutil.copytree(RESULTS, "old")
    keep(speed(20, name="pqm4", code="c", flags="-std=gnu99 -Os", usual_flags="-O3"))
    rows = rows_of(stored(), {})
    markdown = report.markdown(rows)
    assert markdown.count("# Speed Evaluation") == markdown.count("- Flags: -O3\n") == 1
    assert "| toy | pqm4 | speed | -std=gnu99 -Os |" in markdown
    assert "| 24 MHz (speed) | c (speed) |" in markdown
    assert "-std=gnu99 -Os" in report.summary(rows) and "-std=gnu99 -Os" in latex.tables(rows)
    Path("new.csv").write_text(report.comma_separated(rows))
    from_the_table, from_the_tree = read_figures(Path("new.csv")), read_figures(RESULTS)
    assert [(x, x.own_flags) for x in from_the_table] == [(x, x.own_flags) for x in from_the_tree]
    assert list(Comparison(read_figures(Path("old")), from_the_table, 1, False).remarks()) == [
        "The flags of toy pqm4 differ: -O3 against -std=gnu99 -Os"
    ]


def tables(capsys):
    capsys.readouterr()
    run("tables")
    return capsys.readouterr()


def test_the_rounds_of_two_checkouts_add_up_and_each_has_its_commit(here, capsys):
    for seed, name in enumerate(["checkout1", "checkout2"]):
        git = "git", "-C", toy_tree(here / name, "ref"), "-c", "user.name=a", "-c", "user.email=a@b"
        for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", name]:
            check(*git, *words)
        run(f"bench toy --from {name} {ONLY_SPEED} -i 20 --seed {seed}")
    table, complaints = tables(capsys)
    assert ("| toy (40 executions) | ref |" in table, complaints) == (True, "")
    for name in "checkout1", "checkout2":
        assert check("git", "-C", name, "rev-parse", "HEAD")[:10] in table


DAWDLE = """.syntax unified
.text
.global dawdle
.thumb_func
dawdle:
.include "t.inc"
.rept MORE
nop
.endr
bx lr
"""


def test_versions_of_an_included_file_or_of_a_makefile_are_not_averaged(here, capsys):
    folder = toy_tree(here, "ref") / "crypto_sign/toy/ref"
    source = (folder / "toy.c").read_text()
    (folder / "toy.c").write_text(
        source.replace("int status", "void dawdle(void); dawdle(); int status")
    )
    (folder / "dawdle.S").write_text(DAWDLE)
    (folder / "config.mk").write_text(
        "elf/crypto_sign_toy_ref_%: CPPFLAGS += -Icrypto_sign/toy/inc\n"
    )
    Path("crypto_sign/toy/inc").mkdir()
    Path("mk").mkdir()
    means = []
    for seed, (included, more) in enumerate([(0, 0), (100, 0), (100, 100)]):
        Path("crypto_sign/toy/inc/t.inc").write_text("nop\n" * (1 + included))
        Path("mk/crypto_sign_toy_ref.mk").write_text(
            f"elf/crypto_sign_toy_ref_%: CPPFLAGS += -DMORE={more}\n"
        )
        run(f"bench toy --from . {ONLY_SPEED} -i 5 --seed {seed}")
        table, complaints = tables(capsys)
        means += re.findall(r"toy \(5 executions\) \| ref \| AVG: ([\d,]+)", table)
        assert (f"({5 * seed} speed), which are of other machine code" in complaints) == (seed > 0)
    first, second, third = (int(mean.replace(",", "")) for mean in means)
    assert first + 50 < second < third - 50


def test_a_folders_real_flags_are_recorded_and_a_failed_build_has_none(here, capsys):
    folder = toy_tree(here, "ref", "broken") / "crypto_sign/toy/ref"
    (folder / "config.mk").write_text("elf/crypto_sign_toy_ref_%: CFLAGS += -Os -DMINE\n")
    with pytest.raises(AssertionError):  # since one of them does not build
        run("bench toy --from . --nospeed --nohashing --nosize")
    run("bench cross-rsdpg-1-fast --impl m4 --nospeed --nohashing --nosize")
    failed, ours, theirs = (x.provenance for x in stored())
    assert (failed.flags, failed.code) == (UNRECORDED, UNRECORDED)
    assert {"-std=gnu99", "-Os", "-DMINE"} <= set(theirs.flags.split())
    assert {"-std=gnu11", "-O3"} <= set(ours.flags.split()) - set(theirs.flags.split())
    assert (ours.usual_flags, theirs.usual_flags) == ("", ours.flags)
    table, _ = tables(capsys)
    assert table.count("# Memory Evaluation") == 1
    assert re.search(r"\| toy \| ref \| stack \| .*-Os", table)
