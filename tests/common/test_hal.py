import re

import pytest

from mupq.base.elf import Program
from mupq.base.errors import Failure, OutOfMemory

DRAW = """uint8_t bytes[7] = {1, 1, 1, 1, 1, 1, 1}; int failed = randombytes(bytes, 7) != 0;
    send_hex(bytes, 7); send_unsigned("", failed);"""
RECURSION = """static volatile int more = 1;
    static int descend(void) { volatile int frame[1] = {0};
        return more ? descend() + frame[0] : 0; }"""


def test_the_self_test(workshop):
    lines = workshop.lines(workshop.self_test("boardtest"))
    assert lines[:3] == ["OK timer", "OK RNG", "OK stack meter"]


def test_the_clocks_can_be_set_up_again_from_a_running_pll(workshop):
    body = 'hal_setup(CLOCK_FAST); hal_send_str("fast"); hal_setup(CLOCK_BENCHMARK);'
    assert workshop.lines(workshop.firmware(body)) == ["fast"]


@pytest.mark.parametrize(
    "declarations",
    [
        "",
        "static volatile int data = 7; data++;",
        "static volatile char _Alignas(32) data[3] = {7}; data[0]++;",
        "static volatile char _Alignas(512) data[3] = {7}; data[0]++;",
        "static volatile char _Alignas(512) data[3]; data[0] += 8;",
    ],
)
def test_static_data_is_initialised_and_lies_above_the_stack(workshop, declarations):
    before = """static volatile int zeros[99], constructed;
        __attribute__((constructor)) static void construct(void) { constructed = 1; }"""
    is_eight = "*(volatile char *)&data == 8" if declarations else "1"
    body = f"""{declarations} int local; send_unsigned("", zeros[0] == 0 && zeros[98] == 0 &&
        constructed && {is_eight} && (uintptr_t)zeros > (uintptr_t)&local &&
        (uintptr_t)(zeros + 99) <= 0x2001C000);"""
    assert workshop.lines(workshop.firmware(body, before))[1] == "1"


@pytest.mark.parametrize("masked", [False, True])
def test_time_is_right_at_every_phase_of_a_wrap(workshop, masked):
    """Holds it against the DWT's counter while a delay moves the readings over the wrap."""
    body = f"""REGISTER(0xE000EDFC) = BIT(24); REGISTER(0xE0001000) = 1;
        uint32_t first = hal_get_time() - REGISTER(0xE0001004), worst = 0, backwards = 0;
        for (unsigned phase = 0; phase < 64; phase++) {{
            while (SYSTICK_CVR > 40000)
                __asm__ volatile("mov r1, #4096; 1: subs r1, #1; bne 1b" ::: "r1", "cc");
            if ({masked:d}) mask_interrupts();
            while (SYSTICK_CVR > 400) {{}}
            __asm__ volatile("add pc, %0; nop; .rept 64; nop; .endr" :: "r"(2 * phase));
            uint64_t previous = 0;
            for (int i = 0; i < 20; i++) {{
                uint64_t time = hal_get_time();
                uint32_t drift = labs((int32_t)(time - REGISTER(0xE0001004) - first));
                worst = drift > worst ? drift : worst;
                backwards += time <= previous;
                previous = time;
            }}
            unmask_interrupts();
        }}
        send_unsigned("", worst); send_unsigned("", backwards);
        send_unsigned("", hal_get_time() >> 24);"""
    worst, backwards, wraps = map(int, workshop.lines(workshop.firmware(body))[1::2])
    assert worst < 60  # one interrupt between the two readings
    assert (backwards, wraps) == (0, 65)


def test_time_goes_past_32_bits(workshop):
    body = """for (int i = 0; i < 300; i++) __asm__ volatile("wfi; b 1f; nop; 1:");
        send_unsignedll("", hal_get_time());"""
    assert int(workshop.lines(workshop.firmware(body))[1]) >> 24 == 301


@pytest.mark.parametrize("fault", ["seed", "clock", "stuck", "repeats"])
def test_a_broken_rng_fails_the_call_and_gives_no_bytes(workshop, fault):
    assert workshop.lines(workshop.firmware(DRAW), rng_fault=fault) == ["00" * 7, "1"]


def words_drawn_one_by_one(workshop, fault):
    body = """for (int i = 0; i < 12; i++) { uint32_t word;
        send_unsigned("", randombytes((uint8_t *)&word, 4) == 0 ? word : 0); }"""
    return list(map(int, workshop.lines(workshop.firmware(body), rng_fault=fault)[1::2]))


def test_a_word_that_repeats_is_never_handed_out_even_across_calls(workshop):
    """The generator sticks at its eighth word, and its first is only for comparing."""
    healthy = words_drawn_one_by_one(workshop, "none")
    assert len(set(healthy) - {0}) == 12
    assert words_drawn_one_by_one(workshop, "repeats-later") == healthy[:6] + [0] * 6
    by_chance = words_drawn_one_by_one(workshop, "repeats-once")
    assert len(set(by_chance) - {0}) == 12 and healthy[6] not in by_chance


def test_the_rng_recovers_from_a_passing_seed_error(workshop):
    drawn, failed = workshop.lines(workshop.firmware(DRAW), rng_fault="seed-once")
    assert failed == "0"
    assert len(set(bytes.fromhex(drawn))) > 3


@pytest.mark.parametrize("depth", [20, 1000, 100_000])
def test_the_stack_meter_is_exact(workshop, depth):
    touch = f'__asm__ volatile("sub r1, sp, %0; str r1, [r1]" :: "r"({depth}) : "r1", "memory");'
    body = f'hal_spraystack(); {touch} send_unsigned("", hal_checkstack());'
    assert workshop.lines(workshop.firmware(body))[1] == str(depth)


def test_the_stack_meter_notices_the_stack_reaching_the_heap(workshop):
    body = """volatile char *heap = malloc(50000); heap[0] = 0; hal_spraystack();
        volatile char *frame = __builtin_alloca(80000);
        for (int i = 0; i < 80000; i++) frame[i] = 0;
        hal_checkstack();"""
    with pytest.raises(OutOfMemory, match="no free stack is left"):
        workshop.lines(workshop.firmware(body))


def test_the_heap_ends_before_the_stack(workshop):
    body = 'void *volatile block = malloc(120000); send_unsigned("", block == NULL);'
    assert workshop.lines(workshop.firmware(body))[1] == "1"


def test_the_fault_handler_reports_where(workshop):
    elf = workshop.firmware("REGISTER(0x30000000);")
    with pytest.raises(Failure, match="the firmware reports") as failure:
        workshop.lines(elf, deliver_faults=True)
    pc = re.search(r"ERROR fault: pc 0x(\w{8}), lr 0x\w{8}, cfsr 0x00008200", str(failure.value))[1]
    assert Program(elf).locate(int(pc, 16), 0) == "in main at case.c:1"


@pytest.mark.parametrize("delivered", [False, True])
def test_a_stack_overflow_is_caught(workshop, delivered):
    cause = "ERROR stack overflow: sp 0x1fff" if delivered else "stack overflow.*in descend"
    with pytest.raises(OutOfMemory, match=cause):
        workshop.lines(workshop.firmware("more = descend();", RECURSION), deliver_faults=delivered)
