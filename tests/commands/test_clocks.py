"""`--clock 168`: its figures are kept, shown and compared apart from those at 24 MHz."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from support import SIGM4, check, refused, sigm4, toy_tree

from mupq.reporting.figures import read_figures


def sign_cycles(path):
    return {x.measure.fast_mhz: x.value for x in read_figures(Path(path)) if x.measure.of == "sign"}


def test_the_two_clocks_are_never_pooled(here):
    bench = *SIGM4, "bench", "toy", "--from", toy_tree(here, "ref"), "--nostack", "--nosize"
    check(*bench)
    shutil.copytree("benchmarks", "slow")
    (slow,) = sign_cycles("slow").values()
    assert re.search(
        r"cycles at 168 MHz +Milliseconds", check(*bench, "--clock", "168", "--resume")
    )
    both = sign_cycles("benchmarks")
    fast = both[168]
    assert both[0] == slow < fast

    Path("table.csv").write_text(check(*SIGM4, "tables", "csv"))
    assert sign_cycles("table.csv") == both
    markdown = check(*SIGM4, "tables", "md")
    assert re.search(rf"at 168 MHz .*AVG: {fast:,} .*\| {fast / 168000:.3f} ", markdown)
    assert "(2 executions)" not in markdown

    shutil.copytree("benchmarks/speed-168mhz", "fast/speed-168mhz")
    refused(sigm4("compare", "slow", "fast"), 2, "The clocks differ")
    shutil.copytree("fast/speed-168mhz", "slow/speed", dirs_exist_ok=True, copy_function=renamed)
    assert sign_cycles("slow") == both


def renamed(source, target):
    shutil.copy(source, Path(target).with_name("20200101000000_0"))


def test_a_profile_shows_what_each_function_loses_to_flash(here):
    words = "profile", "cross-rsdpg-1-fast", "--impl", "m4", "--top", "1", "--summary"
    assert "Lost to flash" not in check(*SIGM4, *words, "slow.csv")
    output = check(*SIGM4, *words, "fast.csv", "--clock", "168")
    slow, fast = (
        list(csv.DictReader(Path(x).read_text().splitlines())) for x in ("slow.csv", "fast.csv")
    )
    for without, with_waits in zip(slow, fast, strict=True):
        assert (without["flash_cycles"], with_waits["clock_mhz"]) == ("0", "168")
        own = int(with_waits["modelled_cycles"]) - int(with_waits["flash_cycles"])
        assert own == pytest.approx(int(without["modelled_cycles"]), rel=0.002)
    cycles, lost = re.search(r"keccak_permute +\S+ +(\S+) +\S+ +(\S+)", output).groups()
    assert 0.21 < int(lost.replace(",", "")) / int(cycles.replace(",", "")) < 0.23


def test_a_clock_that_the_board_lacks_is_refused(here):
    refused(sigm4("bench", "cross-rsdpg-1-fast", "--clock", "100"), 2, "24 or 168 MHz")
    refused(sigm4("bench", "cross-rsdpg-1-fast", "--clock", "168", "-p", "host"), 2, "--clock")


@pytest.mark.long
def test_the_boards_own_speed_is_measured_at_both_clocks(here):
    rows = check(*SIGM4, "bench-board", "cross-rsdpg-1-fast", "-i", "1").splitlines()[2:]
    assert [row.split()[3] for row in rows] == ["24", "168"]
