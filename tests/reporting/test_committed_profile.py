"""ML-DSA's committed benchmark is the mean of 1,000 rounds, but its profile is of one."""

from pathlib import Path

import pytest
from in_process import run
from support import ROOT

from mupq.base import compilers


def test_ml_dsa_is_held_to_its_committed_cycles(here):
    if compilers.cross().version not in (ROOT / "benchmarks.csv").read_text():
        pytest.skip("the committed figures are from another compiler")
    run("profile ml-dsa-44 --impl m4 --ram 256 --summary now.csv -j1")
    header, *committed = (ROOT / "mupq/data/profiles.csv").read_text().splitlines()
    expected = [row for row in committed if row.startswith("ml-dsa-44,m4,")]
    assert expected and Path("now.csv").read_text().splitlines() == [header, *expected]
