"""machine/engine.c replaces functions inside Unicorn. This notices if it no longer can."""

import re

from support import check

from mupq.virtual.emulators import SOURCES, emulator

ENGINE = SOURCES / "machine/engine.c"


def symbols(*options):
    return {line.split()[-1] for line in check("nm", "--dynamic", *options).splitlines()}


def test_unicorn_calls_each_interposed_function_through_the_dynamic_linker():
    text, library = ENGINE.read_text(), emulator().with_name("libunicorn.so.2")
    direct = re.findall(r"^INTERPOSED \w+ \*?(\w+)\(", text, re.MULTILINE)
    by_macros = re.findall(r"^[A-Z_]+\((\w+_arm), (\w+_arm)?", text, re.MULTILINE)
    interposed = {*direct, *(name for pair in by_macros for name in pair if name)}
    relocated = set(check("readelf", "--wide", "--relocs", library).split())
    assert interposed
    assert interposed == symbols("--defined-only", emulator()) & symbols("--defined-only", library)
    assert interposed | {"helper_check_exit_request_arm"} <= relocated


def test_no_other_file_knows_unicorn():
    knowing = [x for x in SOURCES.rglob("*.[ch]") if re.search(r"\buc_|_arm\(", x.read_text())]
    assert knowing == [ENGINE]


def test_a_slow_access_knows_its_instruction_and_leaves_the_it_state_alone(workshop):
    body = """FLASH_ACR = 5; uint32_t sum = 0; ASM(
        "cmp r0, r0; ite eq; ldreq r0, [%1]; addne %0, #16; b 1f; nop;"
        "1: add %0, #1; add %0, #1; add %0, #1" : "+r"(sum) : "r"(vectors) : "r0", "cc");
        note(sum);"""
    assert workshop.notes(workshop.bare_main(body)) == [3]


def test_a_known_target_still_needs_its_thumb_bit(workshop):
    before = """__attribute__((noinline)) static void target(void) { note(1); }
        HANDLER(back) { note(CFSR); frame->pc = frame->lr & ~1u; frame->xpsr |= BIT(24); }"""
    body = """handlers[HARD_FAULT] = back;
        for (volatile uint32_t i = 0; i < 4; i++) ((void (*)(void))((uint32_t)target - i / 3))();"""
    assert workshop.notes(workshop.bare_main(body, before), deliver_faults=True) == [
        1,
        1,
        1,
        1 << 17,
    ]
