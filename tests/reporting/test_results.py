"""Result files and the tables made of them."""

import csv
import os
import shutil
from dataclasses import replace

import pytest
from support import ROOT, SCHEMES, SIGM4, TESTS, VARIANTS, check, loaded, refused, result, sigm4

from mupq.building import catalog
from mupq.model.figure import Quantity
from mupq.reporting import report, result_files
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of, rows_today


@pytest.fixture
def root(here):
    folder = here / "benchmarks"
    second = replace(result("speed", 1003, 40000, 3), round=1)
    result_files.store(folder, [result("speed", 1000, 20000, 3), second])
    result_files.store(folder, [result("stack", 7000, 24020, 8, clock="168 MHz")])
    result_files.store(folder, [result("stack", 7004, 24000, 8, clock="168 MHz")])
    second = replace(result("hashing", 30, 9, 200, 97, 4, 4), round=1)
    result_files.store(folder, [result("hashing", 10, 1, 200, 97, 4, 4), second])
    result_files.store(folder, [result("size", 1200, 0, 4, 1204, clock="none")])
    return folder


def files_in(root):
    files = sorted(path for path in root.rglob("*") if path.is_file())
    assert files
    return files


def table(root, formatter=report.markdown):
    stored, complaints = loaded(root)
    return formatter(rows_of(stored, {})), complaints


def test_markdown_is_pqm4s(root):
    lines = table(root)[0].splitlines()
    assert [line for line in lines if line.startswith("#")][:12] == [
        heading
        for title in ("Speed", "Memory", "Hashing", "Size")
        for heading in (
            f"# {title} Evaluation",
            "## Key Encapsulation Schemes",
            "## Signature Schemes",
        )
    ]
    for line in (
        "| scheme | implementation | key generation [cycles] | sign [cycles] | verify [cycles] |",
        "| toy (2 executions) | m4 | AVG: 1,001 <br /> MIN: 1,000 <br /> MAX: 1,003 | "
        "AVG: 30,000 <br /> MIN: 20,000 <br /> MAX: 40,000 | AVG: 3 <br /> MIN: 3 <br /> MAX: 3 |",
        "| Scheme | Implementation | Key Generation [bytes] | Sign [bytes] | Verify [bytes] |",
        "| toy | m4 | 7,004 | 24,020 | 8 |",
        "| toy | m4 | 20.0% | 48.5% | 100.0% |",
        "| toy | m4 | 1,200 | 0 | 4 | 1,204 |",
        "| toy | m4 | abc | 123 | 168 MHz (stack); 24 MHz (hashing, speed) |",
        "- Compiler: gcc 12",
    ):
        assert line in lines


def test_csv_is_pqm4s(root):
    lines = list(csv.reader(table(root, report.comma_separated)[0].splitlines()))
    assert {len(line) for line in lines} == {11}
    assert [
        "toy (2 executions)",
        "m4",
        "1001",
        "1000",
        "1003",
        "30000",
        "20000",
        "40000",
        "3",
        "3",
        "3",
    ] in lines
    assert ["toy", "m4", "20.0", "48.5", "100.0", *[""] * 6] in lines
    assert "Sign [cycles] (mean)" in lines[8]


@pytest.mark.parametrize(
    "field", ["platform", "placement", "compiler", "flags", "clock", "source", "code"]
)
def test_results_without_a_code_are_averaged_only_in_one_setting_and_source(root, field):
    result_files.store(root, [result("speed", 5000, 5000, 5000, **{field: "other"})])
    text, _ = table(root)
    assert "toy (1 executions) | m4 | AVG: 5,000 " in text
    assert "3 executions" not in text


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\n\n" + text.replace("\n", " \n\n")).encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_files_read_alike_however_they_were_saved(root, save):
    clean = table(root)
    for path in files_in(root):
        path.write_bytes(save(path.read_text()))
    assert table(root) == clean


def test_a_file_cut_anywhere_is_named_and_left_out(root):
    path = files_in(root / "speed")[1]
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        path.write_bytes(whole[:length])
        text, (complaint,) = table(root)
        assert str(path) in complaint
        assert "toy (1 executions) | m4 | AVG: 1,000 " in text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"40000", b"4O000"),
        (b"40000", b"-4"),
        (b"40000", b"0"),
        (b"40000", b"\xff\xfe"),
        (b"40000\n", b""),
        (b"format:\n2", b"format:\n3"),
        (b"+00:00", b""),
        (b"code:", b"cod:"),
        (b"clock:", b"clack:"),
        (b"end", b"sign cycles:\n9\nend"),
    ],
)
def test_a_damaged_file_is_named_and_left_out(root, old, new):
    path = files_in(root / "speed")[1]
    path.write_bytes(path.read_bytes().replace(old, new))
    text, (complaint,) = table(root)
    assert str(path) in complaint
    assert "toy (1 executions)" in text


def test_stray_files_are_named_and_left_out(root):
    path = files_in(root / "speed")[0]
    path.with_suffix(".bak").write_bytes(path.read_bytes())
    (root / ".DS_Store").write_bytes(b"\0\1")
    done = sigm4("tables")
    assert (done.returncode, "toy (2 executions)" in done.stdout) == (0, True)
    assert [line.split()[0].rsplit(".")[-1] for line in done.stderr.splitlines()] == [
        "DS_Store",
        "bak",
    ]


def test_pqm4s_own_files_get_tables_of_their_own(root):
    path = root / "speed/crypto_sign/toy/m4/20240101120000_0"
    path.write_text("keypair cycles:\n7\nsign cycles:\n8\nverify cycles:\n9\nOK KEYS")
    unrecorded, ours = table(root)[0].split("- Platform: ")[1:]
    assert unrecorded.startswith("unrecorded")
    assert "AVG: 7 " in unrecorded
    assert "2 executions" in ours


def test_names_stay_text(here):
    odd = replace(result("size", 1, 2, 3, 6, flags="=1+1 | <b>"), scheme="=a|*b*")
    result_files.store(here / "benchmarks", [odd])
    assert r"| =a\|\*b\* | m4 |" in check(*SIGM4, "tables", "md")
    cells = [
        cell for line in csv.reader(check(*SIGM4, "tables", "csv").splitlines()) for cell in line
    ]
    assert " =a|*b*" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_no_results_is_no_table(here):
    refused(sigm4("tables"), 1, "no results")


def test_the_committed_tables_have_every_implementation_often_enough():
    for name, pattern in ("md", "| {} ({} executions) | {} |"), ("csv", "{} ({} executions),{},"):
        text = (ROOT / f"benchmarks.{name}").read_text()
        assert "modelled" in text
        wanted = [(x, y) for x in SCHEMES for y in ("m4", "ref")] + [(x, "m4") for x in VARIANTS]
        wanted += [(x, "m4stack") for x in SCHEMES if not x.startswith("qruov")]
        rows = (pattern.format(x, 1000 if x.startswith("ml-dsa") else 10, y) for x, y in wanted)
        assert [row for row in rows if row not in text] == []


def test_every_committed_implementation_has_at_most_32_kib_of_code_and_no_static_data(workshop):
    _, hashing = workshop.support()
    sizes = check("arm-none-eabi-size", hashing).splitlines()
    keccak = sum(int(line.split()[0]) for line in sizes if "keccak_" in line or "sponge" in line)
    figures = read_figures(ROOT / "benchmarks.csv")
    totals = [x.value for x in figures if x.measure.quantity == Quantity.SIZE]
    assert len(totals) >= 2 * len(SCHEMES)
    for total in totals:  # code, data, zeroed data, and all of them
        assert f",{total},0,0,{total}," in (ROOT / "benchmarks.csv").read_text()
    assert max(totals) + keccak <= 32 * 1024


@pytest.mark.parametrize("form", ["md", "csv"])
@pytest.mark.parametrize("folder", ["format-1", "format-1-later"])
def test_stored_results_give_the_tables_that_they_gave(folder, form):
    """The first has every kind, and a KEM of pqm4's. The later one has seeds, the fast clock, a
    failure, and printed figures under labels that format 2 has since taken."""
    stored = TESTS / "reporting" / folder
    formatter = report.markdown if form == "md" else report.comma_separated
    assert table(stored / "results", formatter) == ((stored / f"table.{form}").read_text(), [])
    assert set(read_figures(stored / "table.csv")) == set(read_figures(stored / "results"))


@pytest.mark.parametrize(
    ("changed", "stale"),
    [
        ("avx2/keccak_x4_avx2.c", {"avx2"}),
        ("keccak_portable.c", {"avx2", "ref"}),
        ("m4/keccak_lanes_m4.S", {"m4"}),
    ],
)
def test_results_go_stale_with_the_keccak_that_they_ran(here, changed, stale):
    with catalog.opened() as everything:
        chosen = catalog.select(everything, ["qruov-1-q127-l3"])
        stored = [
            replace(
                result("size", 1, 0, 0, 1, platform=place, source=x.source_digest(x.name != "m4")),
                scheme=x.scheme,
                implementation=x.name,
            )
            for x in chosen
            if (place := "virtual" if x.name == "m4" else "host (a processor)")
        ]
        (common := chosen[0].tree.path / "common").unlink()  # a link into the checkout
        shutil.copytree(ROOT / "common", common)
        with (common / "keccak" / changed).open("a") as source:
            source.write("/* changed */")
        assert {x.implementation for x in rows_today(stored, chosen) if x.stale} == stale


def test_results_are_kept_where_there_are_no_hard_links(root, monkeypatch):
    monkeypatch.delattr(os, "link")
    for _ in range(2):
        result_files.store(root, [result("speed", 5, 6, 7, platform="stm32f4discovery")])
    assert "toy (2 executions) | m4 | AVG: 5 " in table(root)[0]
