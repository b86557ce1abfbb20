"""What stock start-up code and its first examples use: the backup domain, timers and the button."""

import pytest
from desk import Desk
from in_process import refusal
from mistakes import Mistakes
from support import VIRTUAL, sigm4

from mupq.model.platforms import platforms

L4R5 = platforms()["virtual-l4r5zi"]
UNLOCK = "RCC_APB1ENR |= BIT(28); R(0x40007000) |= BIT(8);"
MS = 16000  # cycles of the STM32F407, after a reset
EXTI = """#define EXTI ((volatile struct { uint32_t imr, emr, rtsr, ftsr, swier, pr; } *)0x40013C00)
"""

MISTAKES = {
    "backup domain is written while it is locked": "RCC_BDCR = 0x8200;",
    "waits for the LSE, for which the board has no crystal": UNLOCK
    + "RCC_BDCR = 1; while (!(RCC_BDCR & 2)) {}",
    "register DCKCFGR, which this chip lacks": "R(0x4002388C) = BIT(24);",
    "SYSCFG is used without its clock": "R(0x40013808) = 1;",
    "SYSCFG's remapping of the memory": "RCC_APB2ENR = BIT(14); R(0x40013800) = 3;",
    "EXTI's use of a line that comes from no pin": "EXTI->rtsr = BIT(17);",
    "TIM6 has no channel 1": "RCC_APB1ENR = BIT(4); TIM(6)->ccr[0] = 1;",
    "TIM7 cannot count down": "RCC_APB1ENR = BIT(5); TIM(7)->cr1 = BIT(4);",
    "TIM1's repetition": "RCC_APB2ENR = 1; ((timer *)0x40010000)->rcr = 1;",
    "TIM3 is used without its clock": "(void)TIM(3)->sr;",
    "IWDG's register at 0x40003010": "R(0x40003010);",
}


@pytest.fixture(scope="module")
def mistakes(workshop):
    return Mistakes(workshop, MISTAKES, EXTI)


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_stops_the_run(mistakes, cause):
    mistakes.stops_for(cause)


def test_the_backup_domain_keeps_its_clock_until_its_own_reset(workshop):
    body = f"""if (RCC_CSR & BIT(27)) {{
            {UNLOCK} RCC_BDCR = 0x8200; RCC_CSR = BIT(24); RESET_NOW();
        }}
        note(RCC_BDCR); {UNLOCK} RCC_BDCR = 0x8101; note(RCC_BDCR);
        RCC_BDCR |= BIT(16); RCC_BDCR &= ~BIT(16); note(RCC_BDCR); RCC_BDCR = 0x100; note(RCC_BDCR);
        R(0x4002388C) &= ~BIT(24); note(TIM(2)->cnt);"""
    done = sigm4("run", workshop.bare_main(body))
    assert done.stdout == ": 8200 8201 0 100 0\n"
    assert "The LSE never started" in done.stderr
    assert "count was read without its clock" in done.stderr


def test_the_nucleos_lse_starts_and_semihosting_tells_the_time(workshop):
    body = """note(semihost(0x11, NULL)); R(0x40021058) = BIT(28); R(0x40007000) |= BIT(8);
        R(0x40021090) = 1; while (!(R(0x40021090) & 2)) {} note(semihost(0x11, NULL));
        R(0x40021000) |= 4; note(R(0x40021000) & 4);"""
    assert workshop.notes(workshop.bare_main(body), platform=L4R5) == [946684800, 946684802, 4]


def test_the_nucleos_watchdog_bites_if_it_is_fed_before_its_window(workshop):
    """It counts from 80 at 8 kHz, so its window opens after 5 ms, or 20,000 cycles."""
    body = """static NOINIT volatile uint32_t feedings;
        if (R(0x40021094) & BIT(29)) { note(feedings); note(R(0x40003010)); } else {
            feedings = 0; start_counter(); IWDG_KR = 0xCCCC; IWDG_KR = 0x5555; IWDG_RLR = 80;
            R(0x40003010) = 40;
            for (uint32_t wait = 23500; wait > 9000; wait -= 1000, feedings++) {
                CYCCNT = 0; while (CYCCNT < wait) {} IWDG_KR = 0xAAAA;
            }
        }"""
    assert workshop.notes(workshop.bare_main(body), platform=L4R5) == [4, 0xFFF]


def test_the_nucleos_usart_has_a_fifo_of_eight_bytes(workshop):
    body = """R(0x4002104C) = 1; R(0x40021058) = BIT(17); R(0x48000020) = 0x7700;
        R(0x48000000) = 0xA0; R(0x4000440C) = 104; R(0x40004400) = BIT(29) | 0xD;
        uint32_t count = 0; for (; R(0x4000441C) & BIT(7); count++) R(0x40004428) = ' ';
        note(count); while (!(R(0x4000441C) & BIT(5))) {} note(R(0x40004424));"""
    assert workshop.notes(workshop.bare_main(body), b"a", platform=L4R5) == [9, ord("a")]


@pytest.mark.parametrize(
    ("platform", "base", "clock", "update", "compare"),
    [
        (VIRTUAL, 0x40000000, "RCC_APB1ENR = 1", 28, 28),
        (VIRTUAL, 0x40001800, "RCC_APB1ENR = BIT(6)", 43, 43),
        (VIRTUAL, 0x40010000, "RCC_APB2ENR = 1", 25, 27),
        (L4R5, 0x40014000, "R(0x40021060) = BIT(16)", 24, 24),
    ],
    ids=["TIM2", "TIM12", "TIM1", "TIM15"],
)
def test_channels_interrupt_at_their_counts(workshop, platform, base, clock, update, compare):
    """The second channel's new value waits for the update."""
    before = f"""static timer *const it = (timer *){base}; static volatile int count;
        HANDLER(serve) {{
            note(GET(ipsr) - IRQ); note(it->sr & 7); note(CYCCNT / 1000);
            it->sr = 0; it->ccr[1] = 20; count++;
        }}"""
    body = f"""{clock}; it->psc = 999; it->arr = 99; it->ccr[0] = 30; it->ccr[1] = 70;
        it->ccmr[0] = BIT(11); it->ccer = 1; it->egr = 1; it->sr = 0; it->dier = 7;
        enable_line({update}, serve); enable_line({compare}, serve); start_counter(); it->cr1 = 1;
        while (count < 5) ASM("wfi");"""
    events = (
        (compare, 2, 30),
        (compare, 4, 70),
        (update, 1, 100),
        (compare, 4, 120),
        (compare, 2, 130),
    )
    noted = workshop.notes(workshop.bare_main(body, before), platform=platform)
    assert noted == [x for event in events for x in event]


def test_polling_sees_a_match_on_the_way_down_and_one_beyond_the_top_at_the_wrap(workshop):
    body = """RCC_APB1ENR = 2; timer *it = TIM(3); it->psc = 99; it->arr = 50; it->cr1 = BIT(4);
        it->ccr[2] = 40; it->ccr[3] = 51; it->egr = 1; it->sr = 0; it->cr1 |= 1;
        while (!(it->sr & BIT(3))) {} note(it->cnt); note(it->sr);
        while (!(it->sr & BIT(4))) {} note(it->cnt); it->sr = 0; it->egr = 4; note(it->sr);"""
    assert workshop.notes(workshop.bare_main(body)) == [40, 8, 50, 4]


def test_a_probe_can_have_a_timer_on_apb2_stand_still_with_the_core(here, workshop):
    elf = workshop.bare_main("RCC_APB2ENR = 1; R(0x40010028) = 9999; R(0x40010000) = 1; for (;;);")
    count = "sleep 10; say [read_memory 0x40010024 32 1]"
    with Desk("board", elf) as desk:
        counts = desk.words_of("halt", count, count, "mww 0xE004200C 1", count, count)
    assert counts[0] != counts[1]
    assert counts[2] == counts[3]


def test_presses_interrupt_at_their_times_and_edges(workshop):
    before = f"""{EXTI} static volatile int count;
        HANDLER(edge) {{ note(CYCCNT / {MS}); note(GPIO('A')->idr & 1); EXTI->pr = 1; count++; }}"""
    body = """RCC_AHB1ENR = 1; note(GPIO('A')->idr & 1); start_counter(); CYCCNT = 8000;
        EXTI->rtsr = EXTI->ftsr = EXTI->imr = 1; enable_line(6, edge);
        while (count < 3) ASM("wfi");
        EXTI->ftsr = 0; while (count < 4) ASM("wfi");
        EXTI->imr = 0; EXTI->emr = 1; ASM("sev; wfe; wfe"); note(CYCCNT / 16000); note(EXTI->pr);
        end_line(""); ASM("wfi");"""
    presses = (f"--press={x}" for x in ("500-501", 20, "0-7", 300))
    done = sigm4("run", workshop.bare_main(body, before), *presses)
    assert [int(x, 16) for x in done.stdout.split()[1:]] == [1, 7, 0, 20, 1, 120, 0, 300, 1, 500, 0]
    assert "sleeps with no interrupt" in done.stderr
    assert "not connected" not in done.stderr


def test_a_line_follows_the_port_that_syscfg_names_and_software(workshop):
    body = """RCC_AHB1ENR = 9; RCC_APB2ENR = BIT(14); GPIO('D')->moder = BIT(12);
        EXTI->rtsr = EXTI->imr = BIT(6); GPIO('D')->odr = BIT(6); note(EXTI->pr);
        GPIO('D')->odr = 0; R(0x4001380C) = 0x300; GPIO('D')->odr = BIT(6); note(EXTI->pr);
        note(ISPR(23)); EXTI->pr = BIT(6); note(EXTI->pr);
        EXTI->swier = BIT(6); note(EXTI->pr); EXTI->pr = BIT(6); note(EXTI->swier);"""
    assert workshop.notes(workshop.bare_main(body, EXTI)) == [0, 64, 1 << 23, 0, 64, 0]


def test_the_nucleos_button_is_on_pc13(workshop):
    before = "HANDLER(edge) { note(CYCCNT / 4000); R(0x40010414) = BIT(13); }"
    body = """R(0x4002104C) = 4; R(0x40021060) = 1; R(0x48000800) &= ~(3 << 26); start_counter();
        CYCCNT = 2000; R(0x40010014) = 0x20; R(0x4001040C) = BIT(13); R(0x40010400) |= BIT(13);
        enable_line(40, edge); while (!(R(0x48000810) & BIT(13))) {} note(CYCCNT / 4000);
        ASM("wfi");"""
    elf = workshop.bare_main(body, before)
    assert workshop.notes(elf, platform=L4R5, button_changes=[5, 9]) == [5, 9]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--press 1s", "no time in milliseconds"),
        ("--press 9-9", "no time in milliseconds"),
        ("--press 50 --press 0", "held from 0 to 100 ms"),
    ],
)
def test_presses_that_cannot_be_made_are_refused(mistakes, words, cause):
    assert cause in refusal(f"run {mistakes.elf} {words}")
