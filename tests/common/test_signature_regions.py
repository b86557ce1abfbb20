"""The assertions on what a signer parks in its signature refuse each kind of bad layout."""

import subprocess

import pytest
from support import ROOT, STRICT

REGIONS = """
#include "signature_regions.h"
REGION(A, 0, 10); REGION(B, 10, 20); ARRAY_REGION(C, 20, 2, 5); REGION(EMPTY, 30, 30);
REGION(D, 30, 90); REGION(E, 90, 100);
REGION(OVERLAPS_A, 9, 20); REGION(EARLY, -1, 0); REGION(LATE, 90, 101); REGION(BACKWARDS, 20, 10);
"""
GOOD = ["A", "A, B, C, D, E", "C, EMPTY, D"]
BAD = ["A, OVERLAPS_A", "B, A", "EARLY", "A, B, C, D, LATE", "BACKWARDS", "A, B, C, EMPTY, D, E"]


@pytest.mark.parametrize("live", GOOD + BAD)
def test_live_regions_must_fit_and_not_overlap(tmp_path, live):
    (tmp_path / "api.h").write_text("#define CRYPTO_BYTES 100\n")
    command = (
        "cc",
        "-fsyntax-only",
        *STRICT,
        f"-I{tmp_path}",
        f"-I{ROOT / 'common/pieces'}",
        "-xc",
        "-",
    )
    source = f'{REGIONS} LIVE_REGIONS("this phase", {live});'
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == (live in GOOD), done.stderr
    assert ("do not fit: this phase" in done.stderr) == (live in BAD)
