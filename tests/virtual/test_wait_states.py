"""The flash accelerator, on loops like those of `sigm4 calibrate`, and that command itself."""

import pytest
from support import VIRTUAL, sigm4

from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.studies import calibration
from mupq.virtual.board import VirtualBoard

TURNS = 100
WIDE, NARROW = "add.w r1, r1, #1", "adds r1, #1"


def lines_of_data(count):
    return "; ".join(f"ldr.w r1, [r7, #{16 * line}]" for line in range(count))


LOOPS = {
    "fits the cache": (4 * 56, WIDE),
    "long and wide": (4 * 200, WIDE),
    "long and narrow": (8 * 200, NARROW),
    "8 lines of data": (1, lines_of_data(8)),
    "9 lines of data": (1, lines_of_data(9)),
}


@pytest.fixture(scope="module")
def a_turn(workshop):
    loops = [calibration.Loop(name, *code, [], 0, TURNS, {}) for name, code in LOOPS.items()]
    program = calibration.build(Builder(BuildOptions(VIRTUAL)), workshop.tree, loops)
    cycles = calibration.measure(VirtualBoard(VIRTUAL), program, loops)
    return {name: [round(cycles[name, x] / TURNS) for x in calibration.SETTINGS] for name in LOOPS}


@pytest.mark.xdist_group("wait states")
def test_code_that_fits_the_cache_loses_nothing(a_turn):
    assert a_turn["fits the cache"][:3] == [4 * 56 + 3] * 3


@pytest.mark.xdist_group("wait states")
def test_longer_code_takes_six_cycles_a_line_or_its_own(a_turn):
    assert a_turn["long and wide"][1] == pytest.approx(6 * 200, abs=15)
    assert a_turn["long and wide"][2] == pytest.approx(9 * 200, abs=15)
    assert a_turn["long and narrow"][1] == pytest.approx(8 * 200, abs=15)


@pytest.mark.xdist_group("wait states")
def test_the_data_cache_holds_eight_lines(a_turn):
    assert a_turn["8 lines of data"][:3] == [12] * 3
    assert a_turn["9 lines of data"][:3] == [13, 13 + 9 * 5, 13 + 9 * 5]


def test_the_model_meets_its_targets_on_the_published_loops():
    done = sigm4("calibrate")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Kerschbaumer" in done.stdout
    assert len([line for line in done.stdout.splitlines() if line.startswith("call ")]) == 4


def test_a_model_that_is_off_misses_them():
    truth = calibration.hardware_of(calibration.published())
    assert list(calibration.misses(truth, truth)) == []
    (miss,) = calibration.misses({**truth, ("call", "ws0"): 35_750}, truth)
    assert miss.startswith("call (no wait states)")
    slow = {case: cycles * (1.05 if case[1] == "ws5_off" else 1) for case, cycles in truth.items()}
    (miss,) = calibration.misses(slow, truth)
    assert "accelerator off" in miss


REMARKS = {
    "ram": ('IN_RAM static void far(void) { ASM(""); }', "far();", "ran from RAM"),
    "ccm": ("", "R(0x10000000) = 0;", "CCM"),
    "sram2": ("", "R(0x2001C000) = 0;", "SRAM2"),
    "prefetch alone": (
        "",
        'FLASH_ACR = 0x105; for (int i = 0; i < 9999; i++) ASM("");',
        "FLASH_ACR",
    ),
}


@pytest.mark.parametrize("case", REMARKS)
def test_a_run_says_where_its_timing_is_not_validated(workshop, case):
    before, body, remark = REMARKS[case]
    done = sigm4("run", workshop.bare_main(body, before))
    assert (done.returncode, len(done.stderr.splitlines())) == (0, 1)
    assert remark in done.stderr
    assert "not validated" in done.stderr


def test_a_run_tells_its_time_over_a_change_of_clock(workshop):
    wait = "SYST_CVR = 0; SYST_CSR = 5; while (!(SYST_CSR & BIT(16))) {}"
    body = f"SYST_RVR = 1679999; {wait} FLASH_ACR = 0x105; run_at_168_mhz(); {wait}"
    said = sigm4("run", workshop.bare_main(body), "--time").stderr
    assert said.startswith("The run took 336")
    assert said.count("\n") == 1
    assert "or 115." in said
