"""`sigm4 profile` on one routine, and its listing of instructions."""

import re

import pytest
from support import CORTEX_M4, ROOT, SIGM4, check, refused, sigm4

# Each instruction, with its runs, its cycles and their rules, if r0 is a buffer and r1 is 3.
LINES = [
    ("push {r4, lr}", 1, 3, "+2 several words"),
    ("ldr r2, [r0]", 3, 8, "+3 first load, +2 load after store"),
    ("str r2, [r0, #4]", 3, 0, "-3 store after load"),
    ("subs r1, #1", 3, 3, ""),
    ("bne . - 6", 3, 5, "+2 jump"),
    ("movs r3, #1", 1, 1, ""),
    ("ldr r2, [r0, r3]", 1, 5, "+1 first load, +1 late address, +2 unaligned"),
    ("cmp r1, #0", 1, 1, ""),
    ("ite ne", 1, 0, "-1 folded"),
    ("ldrne r2, [r0]", 1, 1, ""),
    ("ldmeq.w r0, {r2, r4}", 1, 3, "+2 conditional access"),
    ("udiv r2, r1, r3", 1, 2, "+1 division"),
    ("movs r2, #1", 1, 1, ""),
    ("pop {r4, pc}", 1, 5, "+2 several words, +2 jump"),
]
CYCLES = sum(line[2] for line in LINES)


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    source = tmp_path_factory.mktemp("listing") / "work.S"
    body = "\n".join(line[0] for line in LINES)
    source.write_text(f'#include "thumb.h"\nfunction my_work\n{body}\nend_function my_work\n')
    flags = "-g", "-nostdlib", "-Wl,--entry=0", f"-I{ROOT}/common"
    check("arm-none-eabi-gcc", *CORTEX_M4, *flags, source, "-o", elf := source.with_suffix(".elf"))
    return "profile", "--elf", elf, "--routine", "my_work", "--argument", "public:16"


def cycles_in(output):
    return [int(x.replace(",", "")) for x in re.findall(r"([\d,]+) modelled cycles", output)]


def test_each_cycle_of_a_routine_has_its_instruction_and_its_rule(here, words):
    output = check(*SIGM4, *words, "--argument", 3, "--instructions", "work")
    assert cycles_in(output) == [CYCLES, CYCLES]
    found = re.findall(
        r"^\w{8} +work.S:\d+ +([a-z]+).*?  +(\d+) +(\d+)(?:  (.*))?$", output, re.MULTILINE
    )
    assert found == [
        (re.match("[a-z]+", x)[0], str(runs), str(took), why) for x, runs, took, why in LINES
    ]


def test_the_flash_and_the_l4r5s_memory_show_as_rules_of_their_own(here, words):
    for more, rule in (("--clock", 168), "flash"), (("-p", "virtual-l4r5zi"), "memory block"):
        (alone,) = cycles_in(check(*SIGM4, *words, "--argument", 3, *more))
        output = check(*SIGM4, *words, "--argument", 3, *more, "--instructions", "my_work")
        assert cycles_in(output) == [alone, alone]
        assert re.search(rf"By rule: .*\+{alone - CYCLES} {rule}", output)


def test_what_cannot_be_timed(here, words):
    refused(sigm4(*words, "--argument", 0, "--timeout", 0.2), 1, "0.2 s")
    refused(sigm4(*words[:-1], 64, "--argument", 1), 1, "unmapped address 0x00000040", "in my_work")
    refused(sigm4(*words, "--instructions", "absent"), 2, "no routines named 'absent'")
    refused(sigm4(*words, "--summary", "x.csv"), 2, "writes no files")


def test_a_listing_changes_no_count_of_a_scheme(here):
    words = "profile", "cross-rsdpg-1-fast", "--impl", "m4", "--clock", 168
    output = check(*SIGM4, *words, "--instructions", "keccak_xor_lanes", "--top", 99)
    *operations, listed = cycles_in(output)
    assert operations == cycles_in(check(*SIGM4, *words))
    own = re.findall(r"^keccak_xor_lanes +[\d,]+ +([\d,]+)", output, re.MULTILINE)
    assert listed == sum(int(x.replace(",", "")) for x in own)
