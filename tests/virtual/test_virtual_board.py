"""The virtual board refuses what hardware would, and `sigm4 run` takes any file gracefully."""

import shutil
import sys

import pytest
from support import VIRTUAL, check, refused, sigm4

from mupq.base.errors import Failure
from mupq.running.protocol import Run
from mupq.virtual.board import VirtualBoard

SEND = "USART2_DR = 'x';"
STOP_PLL = "RCC_CFGR = 0; RCC_CR &= ~BIT(24);"


def start_pll(m, n, q=7):
    return f"{STOP_PLL} RCC_PLLCFGR = {m} | {n} << 6 | BIT(22) | {q} << 24; RCC_CR |= BIT(24);"


def assembly(code):
    return f"""static uint32_t ram[8]; register uintptr_t base __asm__("r0") = (uintptr_t)ram;
        __asm__ volatile("{code}" : "+r"(base) : : "r1", "r2", "r3", "memory");"""


MISTAKES = {
    "USART2 is used without its clock": f"RCC_APB1ENR = 0; {SEND}",
    "RNG is used without its clock": "REGISTER(0x50060800) = 4;",
    "GPIOA is used without its clock": "RCC_AHB1ENR = 0; GPIOA_MODER = 0;",
    "CCM is used without its clock": "RCC_AHB1ENR = 1; REGISTER(0x10000000) = 0;",
    "PA2 is not routed": f"GPIOA_AFRL = 0x7000; {SEND}",
    "PA3 is not routed": "GPIOA_MODER = 0x20; while (!(USART2_SR & 32)) {}",
    "wrong baud rate: USART2 runs at 37500": f"USART2_BRR = 320; {SEND}",
    "wrong frame": f"USART2_CR1 |= BIT(10); {SEND}",
    "transmitter is used while it is disabled": f"USART2_CR1 = 0; {SEND}",
    "the PLL input is out of range: 4 MHz": start_pll(2, 100),
    "the PLL's VCO is out of range: 433 MHz": start_pll(8, 433),
    "Q output is out of range: 50 MHz": start_pll(8, 200, 4)
    + "RCC_AHB2ENR = 64; REGISTER(0x50060800) = 4; REGISTER(0x50060804);",
    "the core clock is out of range: 170 MHz": start_pll(8, 340)
    + "FLASH_ACR = 7; RCC_CFGR = 0x9402;",
    "the APB1 clock is out of range: 84 MHz": start_pll(8, 336)
    + "FLASH_ACR = 5; RCC_CFGR = 0x9002;",
    "too few flash wait states: 4 at 168 MHz": start_pll(8, 336)
    + "FLASH_ACR = 4; RCC_CFGR = 0x9402;",
    "the PLL is configured while it runs": "RCC_PLLCFGR ^= BIT(6);",
    "the FPU is used while it is off": 'SCB_CPACR = 0; __asm__ volatile("dsb; isb; vmov s0, r0");',
    "unaligned LDM": assembly("adds r0, #2; ldm r0, {r1, r2}"),
    "unaligned LDM, STM, LDRD": assembly("adds r0, #1; b 1f; nop; 1: ldrd r2, r3, [r0]"),
    "LDRD, STRD": assembly("movs r1, #3; 1: strd r2, r3, [r0]; adds r0, #2; subs r1, #1; bne 1b"),
    "read from unmapped address 0x30000124": "REGISTER(0x30000124);",
    "write to unmapped address 0x20020000": "REGISTER(0x20020000) = 0;",
    "write to flash": "REGISTER(0x08001000) = 0;",
    "undefined instruction": '__asm__ volatile(".short 0xDE00");',
    "halted in an endless loop": '__asm__ volatile("cpsid i; b .");',
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_stops_the_run_with_its_cause_function_and_line(workshop, cause):
    with pytest.raises(Failure) as failure:
        workshop.lines(workshop.firmware(MISTAKES[cause]))
    assert cause in str(failure.value)
    assert str(failure.value).endswith("in main at case.c:1")


def test_a_jump_into_nothing_names_the_caller(workshop):
    with pytest.raises(Failure, match=r"holds no code.*called in main at case\.c:1"):
        workshop.lines(workshop.firmware("((void (*)(void))0x30000001)();"))


def test_a_tlb_fill_within_an_it_block_leaves_the_next_block_alone(workshop):
    body = """unsigned count = 0; __asm__ volatile(
        "cmp r0, r0; ite eq; ldreq r1, [%1]; addne %0, #16; b 1f; nop;"
        "1: add %0, #1; add %0, #1; add %0, #1" : "+r"(count) : "r"(0x20008000) : "r1", "cc");
        send_unsigned("count:", count);"""
    assert workshop.lines(workshop.firmware(body)) == ["count:", "3"]


def test_interrupts_keep_flags_and_floats(workshop):
    body = """unsigned lost = 0; __asm__ volatile(
        "ldr r2, =9000000; movs r1, #0; mvn r3, #0; usub8 r1, r3, r1; movs r1, #0;"
        "1: vmov s3, r2; sel r1, r1, r3; vmov r3, s3; eors r3, r2; orr %0, %0, r3; mvn r3, #0;"
        "orr %0, %0, r1; subs r2, #1; bne 1b" : "+r"(lost) : : "r1", "r2", "r3", "s3", "cc");
        send_unsigned("lost:", lost); send_unsigned("wraps:", hal_get_time() >> 24);"""
    _, lost, _, wraps = workshop.lines(workshop.firmware(body))
    assert lost == "0"
    assert int(wraps) > 4


def test_runs_repeat_exactly_and_the_seed_changes_them(workshop):
    body = """uint8_t bytes[9]; randombytes(bytes, 9); send_hex(bytes, 9);
        send_unsigned("", hal_get_time());"""
    elf = workshop.firmware(body)
    assert workshop.lines(elf, seed=7) == workshop.lines(elf, seed=7) != workshop.lines(elf, seed=8)


@pytest.fixture(scope="module")
def echo(workshop):
    return workshop.firmware("for (int c; (c = hal_receive_byte()) != '.';) hal_send_byte(c);")


def test_run_connects_the_serial_port(here, echo):
    done = sigm4("run", shutil.copy(echo, "an echo.elf"), input="hello\n.")
    assert (done.returncode, done.stdout, done.stderr) == (0, "======\nhello\n#\n", "")


def test_run_fails_on_an_error_line(here, echo):
    refused(sigm4("run", echo, input="ERROR 5\n."), 1, "ERROR 5")


def test_run_has_a_deadline(here, echo):
    refused(sigm4("run", echo, "--timeout", "0.5"), 1, "--timeout deadline of 0.5 s")


def test_firmware_that_is_given_up_on_says_where_it_was(echo):
    with VirtualBoard(VIRTUAL).start(echo) as link:
        Run(link, 1000)  # after whose marker it waits for input
        assert "too late; it was in hal_receive_byte" in str(link.failure("too late"))


def test_run_reports_a_fault(here, workshop):
    refused(sigm4("run", workshop.firmware("REGISTER(0x30000000);")), 1, "unmapped", "case.c:1")


def test_run_refuses_what_is_not_firmware(here, echo):
    whole = echo.read_bytes()
    (here / "one.c").write_text("int one = 1; void _start(void) {}")
    check("arm-none-eabi-gcc", "-c", "one.c", "-o", "object")
    check("arm-none-eabi-gcc", "-nostdlib", "one.c", "-o", "elsewhere")
    files = {
        "empty": b"",
        "text": b"hello",
        "stub": whole[:20],
        "half": whole[:5000],
        "most": whole[:-9],
    }
    for name, data in files.items():
        (here / name).write_bytes(data)
    causes = {
        "missing": "No such file",
        ".": "directory",
        "empty": "is empty",
        "text": "not an ELF file",
        "stub": "truncated",
        "half": "truncated",
        "most": "truncated",
        "object": "no vector table",
        "elsewhere": "outside the STM32F407's flash",
        sys.executable: "not for 32-bit Arm",
    }
    for name, cause in causes.items():
        refused(sigm4("run", name), 2, name, cause)
