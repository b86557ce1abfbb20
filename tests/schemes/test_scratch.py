"""Scratch changes no byte, stays within its budget, and at best leaves nothing to recompute."""

import ctypes
from pathlib import Path

import pytest
from support import COUNTING, QUICK_BOUNDS, SIGM4, all_schemes, check

from mupq.reporting import result_files

AMPLE = 1_000_000
# Keccak calls of a signer that derives every value once, computed from the input lengths.
FLOORS = {
    "perk-128-fast-3": 5250,
    "cross-rsdpg-1-fast": 591,
    "cross-rsdp-1-balanced": 1784,
    "cross-rsdpg-1-small": 2869,
}


def sign_with(workshop, scheme, scratch):
    """A new library each time, so that all draw the same randomness."""
    library = workshop.library(scheme, *COUNTING, f"-DSIGM4_SCRATCH={scratch}")
    _, sk = library.keypair()
    counter = ctypes.c_int.in_dll(library.handle, "permutations")
    counter.value = 0
    return library.sign(b"a message", sk), counter.value


@pytest.mark.parametrize("scheme", all_schemes(list(FLOORS)[:2], FLOORS))
def test_more_scratch_means_fewer_permutations_down_to_the_floor(workshop, scheme):
    budgets = 0, 5000, 65536 if "perk" in scheme or "small" in scheme else 15000, AMPLE
    signatures, counts = zip(*(sign_with(workshop, scheme, x) for x in budgets), strict=True)
    assert len(set(signatures)) == 1
    assert counts[0] > counts[1] > counts[2] > counts[3]
    assert counts[2] < 0.9 * counts[0]
    assert counts[3] == pytest.approx(FLOORS[scheme], rel=0.005)


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        pytest.param("perk-128-fast-3", "m4ct", marks=pytest.mark.long),
        ("cross-rsdpg-1-small", "m4"),
    ],
)
def test_on_the_board_scratch_is_all_that_it_costs(here, scheme, name):
    words = scheme, "--impl", name, "--scratch"
    check(*SIGM4, "kat", *words, "60000", "--record", "2")
    for scratch in ("0", "60000"):
        check(*SIGM4, "bench", *words, scratch, "--nospeed", "--nohashing", "--nosize")
    stored = result_files.load(Path("benchmarks"))
    stack = {"SCRATCH" in x.provenance.flags: x.figures["sign stack usage"] for x in stored}
    assert 58000 < stack[True] - stack[False] <= 60000


def test_an_export_takes_its_scratch_along(here):
    folder = check(
        *SIGM4, "export", ".", "perk-128-fast-3", "--scratch", "4096", QUICK_BOUNDS
    ).strip()
    assert "#define SIGM4_SCRATCH 4096\n" in Path(folder, "scratch.h").read_text()
