"""The virtual Nucleo-L4R5ZI, and the HAL for it."""

import re
from pathlib import Path

import pytest
from support import SIGM4, check, refused, sigm4, toy_tree

from mupq.base.errors import Failure
from mupq.model.platforms import platforms

L4R5 = platforms()["virtual-l4r5zi"]
CR, CFGR, PLLCFGR = "R(0x40021000)", "R(0x40021008)", "R(0x4002100C)"
POWER, WAITS = "R(0x40021058) = BIT(28);", "R(0x40022000) = 5;"
SERIAL = """R(0x4002104C) = BIT(6); R(0x4002105C) = 1;
    R(0x48001820) = 8u << 28; R(0x48001800) = 2 << 14;
    R(0x4000800C) = 26667; R(0x40008000) = 9;"""  # 38,400 baud from the 4 MHz after a reset
SUPPLY, SEND = f"{POWER} R(0x40007004) = BIT(9);", "R(0x40008028) = '1';"


def pll(multiplier):
    """From the HSI, to 8 MHz times that."""
    return (
        f"{CR} |= BIT(8); {PLLCFGR} = 0x1000002 | {multiplier} << 8; {CR} |= BIT(24); {CFGR} = 3;"
    )


STOPS = {
    "too few flash wait states: 0 at 32 MHz": pll(4),
    "the core clock is out of range: 128 MHz": WAITS + pll(16),
    "the PLL's VCO is out of range: 48 MHz": pll(3),
    "where 64 to 128 are allowed": f"{POWER} R(0x40007000) = 2 << 9; {WAITS} {pll(10)}",
    "the PLL runs from an oscillator that is off": f"{CR} |= BIT(24);",
    "runs from a clock source that is off": f"{CFGR} = 1;",
    "RCC's HSE": f"{CR} |= BIT(16);",
    "LPUART1 is used without its clock": SEND,
    "port G is used without its supply": SERIAL + SEND,
    "LPUART1 is configured while it is enabled": f"{SERIAL} R(0x4000800C) = 800;",
    "LPUART1 runs at 153598": f"{SUPPLY} {SERIAL} {CR} |= BIT(8); R(0x40021088) = 2 << 10; {SEND}",
    "the RNG is used without its clock": "R(0x4002104C) = ~0; R(0x50060800) = 4; R(0x50060804);",
    "FLASH's register at 0x40022024 is not modelled": "R(0x40022024);",
    "by firmware that has never unlocked it": "R(0x08100000) = 0;",
    "SPI1 is not modelled": "R(0x40013000);",
    "unmapped address 0x200A0000": "R(0x200A0000);",
}


@pytest.mark.parametrize("cause", STOPS)
def test_what_would_fail_on_the_chip_stops_the_run(workshop, cause):
    with pytest.raises(Failure, match=re.escape(cause)):
        workshop.notes(workshop.bare_main(STOPS[cause]), platform=L4R5)


def test_run_takes_the_platform_and_says_what_is_out_of_its_depth(workshop):
    wait = "for (volatile int i = 0; i < 9999; i++) {}"
    elf = workshop.bare_main(
        f"{SUPPLY} {SERIAL} {SEND} {WAITS} {pll(15)} {wait} note(R(0x1FFF75E0) & 0xFFFF);"
    )
    done = sigm4("run", elf, "-p", L4R5.name, "--console", "lpuart1")
    assert (done.returncode, done.stdout.split()) == (0, ["1:", "800"])
    assert "without the boost mode" in done.stderr
    assert "wait states is not validated" in done.stderr
    done = sigm4("run", elf, "--console", "lpuart1")
    assert (done.returncode != 0, "the STM32F407 has no LPUART1" in done.stderr) == (True, True)


SRAM1, SRAM2, SRAM3, FLASH = 0x20008000, 0x20030000, 0x20090000, 0x08000000
LOADS = "ldr r3, [%0]; ldr r3, [%1]; ldr r3, [%1, #4]"
BLOCK_CASES = [  # two addresses, code, and its cycles beyond those with both in SRAM1
    (SRAM3, SRAM3, LOADS, 1),
    (SRAM2, SRAM3, LOADS, 2),
    (SRAM1, SRAM2, LOADS, 1),
    (SRAM3, SRAM1, LOADS, 2),
    (FLASH, SRAM1, LOADS, 1),
    (SRAM3, SRAM3, "ldr r3, [%0]; adds r3, #1; ldm %0, {r2, r3}", 2),
    (SRAM3, SRAM3, "str r3, [%0]; ldr r3, [%1]", 0),
    (SRAM1, SRAM3, "str r3, [%0]; ldr r3, [%1]", 1),
]


def test_a_load_waits_for_the_bus_to_reach_another_block(workshop):
    body = "start_counter();"
    for number, (first, second, _, _) in enumerate(BLOCK_CASES):
        body += f"note(case{number}({first}, {second}) - case{number}({SRAM1}, {SRAM1}));"
    before = "".join(
        f"""static __attribute__((noipa)) uint32_t case{number}(uint32_t a, uint32_t b) {{
            uint32_t start = CYCCNT;
            ASM(".balign 4; movs r2, #0; {code}; movs r2, #0"
                : : "r"(a), "r"(b) : "r2", "r3", "cc", "memory");
            return CYCCNT - start; }}"""
        for number, (_, _, code, _) in enumerate(BLOCK_CASES)
    )
    assert workshop.notes(workshop.bare_main(body, before), platform=L4R5) == [
        x[-1] for x in BLOCK_CASES
    ]


def test_our_hal_gives_known_answers_and_figures_at_both_clocks(here):
    words = "toy", "--from", toy_tree(here, "ref", "wide", "bottomless"), "-p", L4R5.name
    check(*SIGM4, "kat", *words, "--impl", "wide")
    done = sigm4("bench", *words, "--impl", "wide", "--nohashing", "--nosize")
    assert (done.returncode, done.stderr) == (0, "")
    assert "STM32L4R5ZI: all figures are modelled" in done.stdout
    done = sigm4(
        "bench", *words, "--impl", "wide", "--nohashing", "--nosize", "--nostack", "--clock", 80
    )
    refused(done, 0, "not validated")
    assert Path("benchmarks/speed-80mhz").is_dir()
    refused(sigm4("test", *words, "--impl", "bottomless"), 1, "stack overflow")
