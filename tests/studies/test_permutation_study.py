"""The search for cut points, and the permutation library's two commands."""

import csv
import re
from pathlib import Path

import pytest
from support import ROOT, SIGM4, check, refused, sigm4

from mupq.studies import perm_codes
from mupq.studies.perm_report import TIMINGS

PAPER_BITS = {79: 394, 83: 421, 112: 615, 116: 643, 146: 860, 150: 889}


def runs_in(text):
    return [tuple(map(int, run)) for run in re.findall(r"RUN\((\d+), (\d+), (\d+)\)", text)]


@pytest.mark.parametrize(("length", "bits"), PAPER_BITS.items())
def test_the_search_finds_the_papers_sizes(length, bits):
    search = perm_codes.Search(length)
    cuts = search.usual()
    assert perm_codes.quasi_bits(cuts) == bits
    assert (
        perm_codes.rank_bits(length) < perm_codes.quasi_bits(search.smallest(len(cuts) - 1)) < bits
    )
    table = (ROOT / "crypto_sign/perk/perk_cuts.h").read_text().split(f"== {length}\n")[1]
    ours = runs_in(table.split("#el")[0])
    assert runs_in(perm_codes.header(length, [1, *(end for end, _, _ in ours)])) == ours
    assert sum(width for _, _, width in ours) == bits


def test_perm_config(here):
    header = check(*SIGM4, "perm-config", "79", "--prefix", "mine_", "--smallest", "--words", "15")
    for line in ("QUASI_BITS 392", "RANK_BYTES 49", "PAIR_RADIX 90", "NAME(name) mine_##name"):
        assert f"#define PERM_{line}\n" in header
    assert len(runs_in(header)) == 15
    refused(sigm4("perm-config", "79", "--words", "13"), 2, "14 to 78 words")
    refused(sigm4("perm-config", "4097"), 2, "from 2 to 4096")
    refused(sigm4("perm-config", "79", "--prefix", "a b"), 2, "cannot start a name")


@pytest.mark.parametrize(
    ("platform", "unit"),
    [("virtual", "modelled cycles"), pytest.param("host", "nanoseconds", marks=pytest.mark.long)],
)
def test_bench_perm(here, platform, unit):
    tables = check(*SIGM4, "bench-perm", "32", "-p", platform, "--output", "out", "-j1")
    assert f"figures {unit} a call" in tables
    assert re.search(r"^\| optimal +\| +118 \|$", tables, re.MULTILINE)
    assert "Samplers, without the cost" in Path(f"out/perm-{platform}.svg").read_text()
    assert TIMINGS.includes(Path(f"out/perm-{platform}.csv"))  # so that the next run replaces it
    rows = csv.DictReader(Path(f"out/perm-{platform}.csv").read_text().splitlines())
    natural = [
        float(x["time"]) for x in rows if (x["method"], x["kernels"]) == ("natural", "portable")
    ]
    assert len(natural) == 2
    assert platform == "host" or natural[0] > natural[1] + 8821  # one block of SHAKE
