"""One ELF file tries each of ARMv7-M's mechanisms, on the virtual board and on QEMU.

programs/bare/exceptions.c says what the numbers are. The expected ones follow from Arm's manual.
"""

import pytest
from support import call, sigm4
from workshop import BARE

from mupq.base.errors import Failure

EXPECTED = {
    "order": "411000 11 10 12",
    "nesting": "11 1 4 12",
    "nested_frames": "fffffff1 10 11 1 4 fffffff9 0 812",
    "subpriorities": "1 6 12 11 fa050600",
    "enabling_and_clearing": "3 11 12 61",
    "svc": "5a 80 7",
    "masked_svc": "40000000",
    "pendsv": "10000000 e",
    "nmi": "2 1",
    "basepri": "11 60 12 20 10",
    "faultmask": "1 11 0",
    "both_stacks": "fffffffd 20 0 0 fffffffd 28 200 0 4",
    "unprivileged": "1 0 5 8200 e000ed08 0",
    "lazy_floats": "ffffffe9 9 20 0 0 1234 4 1234 0 4",
    "floats_left_alone": "ffffffe9 1234 0 4",
    "eager_floats": "ffffffe9 0 1234 0 0 1234 4 1234 0 4",
    "fpu_off": "6 80000",
    "vtor": "99",
    "mpu_read_only": "4 82 20 5",
    "mpu_subregions_and_overlap": "4 82 0 4 82 200",
    "mpu_execute_never": "1 4 1",
    "mpu_privilege": "4 82 8 4 82 4 5",
    "mpu_without_background": "4 82 100",
    "mpu_stacking": "4 10 b",
    "divide_trap": "0 6 2000000",
    "unaligned_trap": "1 6 1000000 6 1000000",
    "unaligned_multiple": "6 1000000 6 1000000 6 1000000",
    "undefined_instruction": "6 10000 6 80000",
    "arm_state": "6 20000",
    "bus_errors": "5 8200 30000124 5 100 4 1",
    "escalation": "3 10000 40000000 3 10000 40000000",
    "bad_return": "40000 fffffff5",
    "within_an_it_block": "4000800 105",
    "exclusive_monitor": "b 0 1",
    "systick_wakes": "10004 4 f",
    "flash_at_zero": "1 99",
    "bit_band": "20000e0 1",
    "code_in_sram": "1 2 3",
    "system_reset": "0",
}


def lines_in(output):
    return {name: rest.strip() for name, rest in (x.split(":") for x in output.splitlines())}


@pytest.fixture(scope="module")
def both(workshop):
    elf = workshop.bare(BARE / "exceptions.c")
    machine = "-M", "netduinoplus2", "-display", "none", "-semihosting"
    qemu, ours = (
        call("qemu-system-arm", *machine, "-kernel", elf),
        sigm4("run", elf, "--deliver-faults"),
    )
    assert (qemu.returncode, ours.returncode) == (0, 0), qemu.stderr + ours.stderr
    return lines_in(qemu.stderr), lines_in(ours.stdout)


@pytest.mark.xdist_group("exceptions")
@pytest.mark.parametrize("mechanism", EXPECTED)
def test_the_board_agrees_with_qemu(both, mechanism):
    qemu, ours = both
    assert list(ours) == list(EXPECTED)
    assert ours[mechanism] == qemu[mechanism] == EXPECTED[mechanism]


def test_preempted_tasks_keep_their_registers_flags_and_floats(workshop):
    wrong, *rounds = workshop.notes(workshop.bare(BARE / "tasks.c"))
    assert wrong == 0
    assert min(rounds) > 10
    assert max(rounds) - min(rounds) <= 1


def test_a_fault_goes_to_its_own_handler_but_a_hard_fault_stops_the_run(workshop):
    before = "HANDLER(skip) { note(GET(ipsr)); frame->pc += 2; }"
    setup = "handlers[HARD_FAULT] = handlers[USAGE_FAULT] = skip;"
    assert workshop.notes(
        workshop.bare_main(f'{setup} SHCSR = BIT(18); ASM("udf 0");', before)
    ) == [6]
    escalating = workshop.bare_main(f'{setup} ASM("udf 0" : : : "memory");', before)
    assert workshop.notes(escalating, deliver_faults=True) == [3]
    with pytest.raises(Failure, match=r"undefined instruction, in main at case\.c:1"):
        workshop.notes(escalating)


def test_a_fault_in_the_hard_fault_handler_locks_the_core_up(workshop):
    elf = workshop.bare_main(
        'handlers[HARD_FAULT] = again; ASM("udf 0");', 'HANDLER(again) { ASM("udf 0"); }'
    )
    with pytest.raises(Failure, match="the core locks up, in again"):
        workshop.notes(elf, deliver_faults=True)


def test_priorities_have_four_bits(workshop):
    body = "PRIORITY(5) = 0xFF; note(PRIORITY(5)); SET(basepri, 0x0F); note(GET(basepri));"
    assert workshop.notes(workshop.bare_main(body)) == [0xF0, 0]


def test_sleeping_on_exit_and_for_an_event(workshop):
    before = "static int ticks; HANDLER(tick) { if (++ticks == 3) SCR = 0; }"
    body = """handlers[SYSTICK] = tick; SYST_RVR = 999; SYST_CSR = 7; SCR = 2;
        ASM("wfi" : : : "memory"); note(ticks);
        ASM("sev; wfe; sev; wfe; yield" : : : "memory"); note(ticks);
        ASM("wfe" : : : "memory"); note(ticks);"""
    assert workshop.notes(workshop.bare_main(body, before)) == [3, 3, 4]
