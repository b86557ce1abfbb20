"""The figures that code prints under labels of its own, from the wire to each table."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import SIGM4, Replay, check, refused, result, sigm4, toy_tree

from mupq.model.primitives import SIGNATURE
from mupq.model.results import LONGEST_LABEL, MOST_PRINTED
from mupq.reporting import latex, report, result_files
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of
from mupq.running.protocol import Run, read_rounds


def heard(output):
    ours = b"keypair cycles:\n1\nsign cycles:\n2\nverify cycles:\n3\n+\n#\nsum:\n6\n"
    run = Run(Replay(b"======\n" + output + b"\n" + ours), 100)
    return read_rounds(run, "speed", SIGNATURE, 1)[0]


def stored(printed):
    result_files.store(Path("benchmarks"), [replace(result("speed", 1, 2, 3), printed=printed)])
    return result_files.load(Path("benchmarks"), must_be_whole=True)


@pytest.mark.parametrize(
    ("output", "label", "value"),
    [
        (b"ntt cycles:    4711", "ntt cycles", 4711),
        (b"  ntt \t cycles :\t4711\r", "ntt cycles", 4711),
        (b"poly::ntt: 12", "poly::ntt", 12),
        (b"poly::ntt:\n12", "poly::ntt", 12),
        (b"level:2:\n12", "level:2", 12),
        (b"delta: -5", "delta", -5),
        (b"delta: \n  -5", "delta", -5),
        (b"delta:+5", "delta", 5),
        ("time in µs: 3".encode(), "time in µs", 3),
        ("time in µs: 3".encode("latin-1"), r"time in \xb5s", 3),
        ("two\u2028lines: 3".encode(), "two lines", 3),
        (b"sum: 4", "sum", 4),
        (b"sign cycles: 4", "its sign cycles", 4),
        (b"compiler:\n4", "its compiler", 4),
        (b"time: 4", "its time", 4),
    ],
)
def test_a_figure_reaches_its_file(here, output, label, value):
    found = heard(output)
    assert (found.unread, stored(found.printed)[0].printed) == ((), ((label, value),))


@pytest.mark.parametrize(
    "line",
    ["hello", "12", ": 12", "x:", "x: 1.5", "x: 0x1F", "x: 3 ms", "x: 1, y: 2", "at 12:30:45"],
)
def test_any_other_line_is_noticed(line):
    found = heard(f"{line}\n\nnext: 1\n{'x' * (LONGEST_LABEL + 1)}:\n2".encode())
    assert (found.printed, found.unread[0], len(found.unread)) == ((("next", 1),), line, 2)


def test_the_largest_result_can_be_read_again(here):
    printed = (("\U0001f600" * LONGEST_LABEL, 1 - 10**20),) * MOST_PRINTED
    assert stored(printed)[0].printed == printed


def test_a_label_stays_text_in_every_format(here):
    rows = rows_of(stored((('=µs, "a" | $b$\x1b[2J', -5),)), {})
    assert r'| =µs, "a" \| \$b\$\\x1b\[2J | 1 | -5 | -5 | -5 |' in report.markdown(rows)
    assert r'=µs, "a" | $b$\x1b[2J ' in report.summary(rows)
    assert r'=\textmu{}s, "a" \textbar{} \$b\$\textbackslash{}x1b{[}2J & 1 & -5' in latex.tables(
        rows
    )
    Path("table.csv").write_text(text := report.comma_separated(rows))
    cells = [r' =µs, "a" | $b$\x1b[2J', "1", "-5", "-5", "-5"]
    assert cells in [line[3:8] for line in csv.reader(text.splitlines())]
    assert read_figures(Path("table.csv")) == read_figures(Path("benchmarks"))


def test_bench_keeps_and_tabulates_them_and_says_what_it_leaves(here):
    words = "bench", "toy", "--from", toy_tree(here, "prints"), "-i", 3
    done = sigm4(*words, "--seed", 9)
    assert done.returncode == 0
    assert sorted(done.stderr.splitlines()) == [
        "toy - prints: it prints lines that are no label with a whole number, which are not kept, "
        "such as 'share: 1.5'",
        "toy - prints: it prints, and its cycles include the time that this takes",
    ]
    assert {x.seed for x in result_files.load(Path("benchmarks"))} == {9, None}
    Path("table.csv").write_text(table := check(*SIGM4, "tables", "csv"))
    assert re.findall(r"^toy,prints,(speed,.*\d),+$", table, re.MULTILINE) == [
        "speed,ntt_& cycles,6,800,700,900",
        "speed,its seed,3,5,5,5",
        'speed,"poly::ntt, µs",3,-5,-5,-5',
    ]
    check(*SIGM4, "compare", "table.csv", "benchmarks", "--complete")
    paper = check(*SIGM4, "tables", "latex", "t*", "--statistics")
    assert r"toy & prints & speed & ntt\_\& cycles & 6 & 800 & 700 & 900 \\" in paper
    assert paper.count(r"\toprule") == paper.count("modelled, not measured on hardware.}") == 7
    refused(sigm4("tables", "latex", "absent"), 2, "absent")
    assert re.search(r"host +ntt_& cycles +6 +800", check(*SIGM4, *words, "-p", "host"))
