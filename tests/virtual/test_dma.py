"""The STM32F407's DMA, with a USART and within the memory."""

import pytest
from mistakes import Mistakes
from support import sigm4

FRAME_CYCLES = 4170  # at 38,400 baud
BEFORE = """#define TX (4 << 25 | BIT(10) | BIT(6))
#define RX (4 << 25 | BIT(10))
#define COPY (BIT(10) | BIT(9) | BIT(7))
__attribute__((unused)) static volatile uint32_t words[8];
"""


def sending(control="TX", stream=6, memory="words", items=4):
    arguments = f"STREAM(1, {stream}), {control}, &USART2->dr, (void *){memory}, {items}"
    return f"USART2->cr3 = BIT(7); start_stream({arguments});"


MISTAKES = {
    "DMA1's stream 5 has no request on channel 4 to write to 0x40004404": sending(stream=5),
    "stream 6 has no request on channel 5": sending("TX | BIT(25)"),
    "reads from 0x10000000, which is in the CCM": sending(memory=0x10000000),
    "writes to 0x08010000, which is in the flash": """
        start_stream(STREAM(2, 0), COPY, words, (void *)0x08010000, 1); ASM("wfi");""",
    "only DMA2 can": "start_stream(STREAM(1, 0), COPY, words, words, 1);",
    "is configured while it is enabled": sending() + "STREAM(1, 6)->ndtr = 9;",
    "before its flag of the last transfer is cleared": sending(items=1) * 2,
    "has a count that is 0": sending(items=0),
    "not aligned": sending("TX | BIT(12)", memory=0x20000001),
    "two buffers": sending("TX | BIT(18)"),
}


@pytest.fixture(scope="module")
def mistakes(workshop):
    return Mistakes(workshop, MISTAKES, BEFORE)


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_stops_the_run(mistakes, cause):
    mistakes.stops_for(cause)


def test_a_usart_is_fed_at_its_own_pace_while_the_core_sleeps(workshop):
    """The first two bytes go at once, into the shift register and the data register."""
    before = f"""{BEFORE} HANDLER(flag) {{
        note(DMA_FLAGS(1, 6)); note(CYCCNT / {FRAME_CYCLES}); note(STREAM(1, 6)->cr & 1);
        DMA_CLEAR(1, 6); }}"""
    start = sending("TX | 0x18", memory='"by the DMA"', items=10)
    body = f'start_usart2(0); enable_line(17, flag); start_counter(); {start} ASM("wfi; wfi");'
    done = sigm4("run", workshop.bare_main(body, before))
    assert done.stdout == "by the DMA: 10 3 1 20 8 0\n"
    assert "DMA ran, whose timing is not validated" in done.stderr


def test_a_ring_receives_until_the_line_is_idle(workshop):
    before = f"""{BEFORE} static volatile bool is_idle;
        HANDLER(flag) {{ note(DMA_FLAGS(1, 5)); DMA_CLEAR(1, 5); }}
        HANDLER(idle) {{ is_idle = USART2->sr & BIT(4); (void)USART2->dr; }}"""
    body = """enable_line(16, flag); enable_line(38, idle); start_usart2(BIT(4));
        USART2->cr3 = BIT(6); start_stream(STREAM(1, 5), RX | 0x118, &USART2->dr, words, 4);
        while (!is_idle) ASM("wfi"); note(STREAM(1, 5)->ndtr); note(words[0]);"""
    noted = workshop.notes(workshop.bare_main(body, before), b"abcdefg")
    assert noted == [0x10, 0x20, 0x10, 1, int.from_bytes(b"efgd", "little")]


def test_the_fifo_holds_bytes_until_its_threshold_or_a_stop(workshop):
    body = """start_usart2(0); RCC_AHB1ENR |= BIT(21); stream *it = STREAM(1, 5); it->fcr = 4;
        USART2->cr3 = BIT(6); start_stream(it, RX | BIT(14), &USART2->dr, words, 16);
        while (!(USART2->sr & BIT(4))) {} note(words[0]); note(words[1]);
        it->cr = 0; note(words[1]); note(it->ndtr); note(DMA_FLAGS(1, 5));"""
    noted = workshop.notes(workshop.bare_main(body, BEFORE), bytes(range(1, 7)))
    assert noted == [0x04030201, 0, 0x0605, 10, 0x20]


def test_memory_is_copied_in_time_and_again_once_the_flag_is_cleared(workshop):
    body = """start_counter(); stream *it = STREAM(2, 7);
        start_stream(it, COPY | BIT(12), vectors, (void *)0x20010000, 80); CYCCNT = 0;
        while (it->cr & 1) {} note(CYCCNT / 80); note(DMA_FLAGS(2, 7));
        uint32_t differences = 0;
        for (int i = 0; i < 80; i++) differences |= R(0x20010000 + 4 * i) ^ R(0x08000000 + 4 * i);
        note(differences); note(R(0x20010140) == R(0x08000140));
        it->cr |= 1; note(it->cr & 1);
        DMA_CLEAR(2, 7); it->m0ar = (uint32_t)words; it->cr = (COPY & ~BIT(10)) | 0x5001;
        while (!(DMA_FLAGS(2, 7) & 0x20)) {} note(words[0] == R(0x0800013C)); note(words[1]);"""
    assert workshop.notes(workshop.bare_main(body, BEFORE)) == [4, 0x30, 0, 0, 0, 1, 0]
