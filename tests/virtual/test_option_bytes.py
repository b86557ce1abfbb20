"""Write protection on the STM32F407, and the STM32L4R5's flash interface."""

from pathlib import Path

import pytest

from mupq.base.errors import Failure, PowerCut
from mupq.model.platforms import platforms

WRPERR, ERASED = 0x10, 0xFFFFFFFF
PROTECTING = """note(FLASH_OPTCR); if (FLASH_OPTCR & BIT(21)) set_options(0x0FDFAAEC);
    unlock_flash(); program(0x08040000, 1); note(FLASH_SR);
    program(0x0803FFFC, 2); note(FLASH_SR); FLASH_SR = 0xFF;
    erase(5); note(FLASH_SR); FLASH_SR = 0xFF;
    FLASH_CR = BY_WORDS | BIT(2) | BIT(16); note(FLASH_SR);
    note(R(0x08040000)); note(R(0x0803FFFC));"""


def test_a_protected_sector_stays_so_in_its_file_unless_the_power_was_cut(here, workshop):
    elf, refusals = workshop.bare_main(PROTECTING), [0, WRPERR, WRPERR, WRPERR, 1, ERASED]
    with pytest.raises(PowerCut, match="setting the option bytes"):
        workshop.notes(elf, flash=Path("flash"), power_cut=1)
    assert workshop.notes(elf, flash=Path("flash")) == [0x0FFFAAED, *refusals]
    assert workshop.notes(elf, flash=Path("flash")) == [0x0FDFAAED, *refusals]


def test_locked_options_ignore_a_write_and_a_wrong_key_faults(workshop):
    body = "FLASH_OPTCR = 2; note(FLASH_OPTCR);"
    assert workshop.notes(workshop.bare_main(body)) == [0x0FFFAAED]
    with pytest.raises(Failure, match="wrong sequence of keys in FLASH_OPTKEYR"):
        workshop.notes(workshop.bare_main("R(0x40023C08) = 1;"))


L4 = """#define SR R(0x40022010)
    #define CR R(0x40022014)
    #define PAGE 0x08101000
    static void unlock(void) { R(0x40022008) = 0x45670123; R(0x40022008) = 0xCDEF89AB; }
    static uint32_t outcome(void) {
        while (SR & BUSY) {} uint32_t flags = SR; SR = flags; return flags; }
    static uint32_t store(uint32_t at, uint32_t word) {
        CR = 1; R(at) = word; R(at + 4) = word; return outcome(); }
    static uint32_t wipe(void) { CR = 2 | 1 << 3 | BIT(11); CR |= BIT(16); return outcome(); }"""


def on_the_l4(workshop, body):
    elf = workshop.bare_main(f"(void)store, (void)wipe; unlock(); {body}", L4)
    return workshop.notes(elf, platform=platforms()["virtual-l4r5zi"])


def test_the_l4_programs_a_double_word_once_and_has_a_flag_for_each_mistake(workshop):
    body = """note(store(PAGE, 5)); note(store(PAGE, 4)); note(R(PAGE + 4)); note(store(PAGE, 0));
        CR = 1; R(PAGE + 12) = 1; note(outcome());
        *(volatile uint8_t *)(PAGE + 8) = 1; note(outcome());
        CR = 0; R(PAGE + 8) = 1; note(outcome());
        store(PAGE - 8, 7); start_counter(); note(wipe()); note(CYCCNT / 4000);
        note(R(PAGE)); note(R(PAGE - 4));"""
    assert on_the_l4(workshop, body) == [0, 8, 5, 0, 0x20, 0x40, 0x80, 0, 22, ERASED, 7]


def test_the_l4_protects_an_area_once_its_options_are_loaded(workshop):
    body = """static NOINIT uint32_t before;
        if (!(R(0x40021094) & BIT(25))) {
            R(0x4002200C) = 0x08192A3B; R(0x4002200C) = 0x4C5D6E7F;
            R(0x4002204C) = 1 << 16 | 1; CR = BIT(17); outcome();
            before = store(PAGE, 5); CR = BIT(27); }
        note(before); note(store(PAGE + 8, 6)); note(wipe()); note(store(PAGE + 4096, 7));
        note(R(PAGE)); note(R(0x4002204C));"""
    assert on_the_l4(workshop, body) == [0, WRPERR, WRPERR, 0, 5, 0xFF01FF01]
