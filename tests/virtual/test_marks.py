"""A user's own pass mark, failure marks and limit, and the ITM."""

import re
import shlex

import pytest
from in_process import refusal, run

from mupq.base.errors import Failure

REPORT = r"""start_counter(); semihost(4, "#\nHAL_ERROR is 1\n");
    while (CYCCNT < 160000) {}
    semihost(4, "12 tests, 0 ERRORS\nFAIL: the rest\n"); handlers[SYSTICK] = tick;
    SYST_RVR = 15999; SYST_CSR = 7; for (;;) ASM("wfi");"""


@pytest.fixture(scope="module")
def firmware(workshop):
    return shlex.quote(str(workshop.bare_main(REPORT, "HANDLER(tick) {}")))


def test_the_run_passes_at_its_mark_and_no_later(firmware, capfd):
    run(f"run {firmware} --until ', 0 ERRORS' --fail-on FAIL --max-ms 11 --time")
    said = capfd.readouterr()
    assert said.out.endswith("12 tests, 0 ERRORS")
    assert re.search(r"or 10\.\d+ ms", said.err)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--until '0 ERRORS'", "reports 'HAL_ERROR is 1'"),
        ("--until done --fail-on nothing --fail-on FAIL", "reports 'FAIL: the rest'"),
        ("--until '0 ERRORS' --fail-on FAIL --max-ms 9", "not passed after 9 modelled ms"),
        ("--until done --fail-on nothing --max-ms 3000", "before it had printed 'done'.*3000 mod"),
    ],
)
def test_each_way_to_fail(firmware, options, cause):
    assert re.search(cause, refusal(f"run {firmware} {options}", Failure))


def test_the_pass_mark_is_no_error_and_an_exit_before_it_is_no_pass(workshop):
    elf = shlex.quote(str(workshop.bare_main(r'semihost(4, "0 ERRORS\n");')))
    run(f"run {elf} --until '0 ERRORS'")
    assert "before it had printed" in refusal(f"run {elf} --until ok --fail-on FAIL", Failure)
    for mark in "''", "x" * 257, "'two\nlines'":
        assert "a part of one line" in refusal(f"run {elf} --until {mark}")


def test_port_0_of_the_itm_is_shown_while_it_is_on(workshop, capfd):
    body = r"""while (!R(0xE0000000)) {}
        *(volatile uint8_t *)0xE0000000 = 'a'; R(0xE0000000) = 0x0A646362;
        R(0xE0000004) = 'x'; R(0xE0040010) = 7; R(0xE0000FB0) = 0xC5ACCE55; R(0xE0000E00) = 3;
        R(0xE0000004) = 'y'; R(0xE0000E80) = 0; R(0xE0000000) = 'z'; note(R(0xE0040010));"""
    run(f"run {shlex.quote(str(workshop.bare_main(body)))}")
    said = capfd.readouterr()
    assert (said.out, "only the output of port 0" in said.err) == ("abcd\n: 7\n", True)
