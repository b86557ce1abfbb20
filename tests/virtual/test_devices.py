"""The chip's devices, used as firmware uses them. After a reset the clock is 16 MHz."""

import re

import pytest
from support import refused, sigm4

from mupq.base.errors import Failure

# Base, clock enable, pins to send and to receive, their function, and the interrupt.
USARTS = {
    "USART1": (0x40011000, "RCC_APB2ENR = BIT(4)", "'B', 6", "'A', 10", 7, 37),
    "USART2": (0x40004400, "RCC_APB1ENR = BIT(17)", "'D', 5", "'D', 6", 7, 38),
    "USART3": (0x40004800, "RCC_APB1ENR = BIT(18)", "'B', 10", "'C', 11", 7, 39),
    "UART4": (0x40004C00, "RCC_APB1ENR = BIT(19)", "'A', 0", "'A', 1", 8, 52),
    "UART5": (0x40005000, "RCC_APB1ENR = BIT(20)", "'C', 12", "'D', 2", 8, 53),
    "USART6": (0x40011400, "RCC_APB2ENR = BIT(5)", "'G', 14", "'C', 7", 8, 71),
}
FRAME_CYCLES = 4170  # at 38,400 baud


@pytest.mark.parametrize("name", USARTS)
def test_each_usart_echoes_by_interrupts_at_another_baud_rate(workshop, name):
    base, clock, transmit, receive, function, line = USARTS[name]
    before = f"""static usart *const port = (usart *){base};
        static volatile char text[16]; static volatile int got, sent;
        HANDLER(serve) {{
            if (port->sr & BIT(5)) {{ text[got++] = (char)(port->dr ^ 32); port->cr1 |= BIT(7); }}
            if (sent == got) port->cr1 &= ~BIT(7);
            else if (port->sr & BIT(7)) port->dr = text[sent++];
        }}"""
    body = f"""{clock}; route({transmit}, {function}); route({receive}, {function});
        port->brr = 139; port->cr1 = 0x202C; enable_line({line}, serve);
        while (sent < 5) ASM("wfi");"""
    elf = workshop.bare_main(body, before)
    done = sigm4("run", elf, "--baud", 115200, "--console", name, input="hello")
    assert (done.returncode, done.stdout, done.stderr) == (0, "HELLO:\n", "")
    with pytest.raises(Failure, match=f"{name} runs at 115108, the host at 38400"):
        workshop.notes(elf, b"hello")


def test_a_port_that_is_not_the_console_may_have_any_baud_rate(workshop):
    elf = workshop.bare_main("start_usart2(0); USART2->brr = 1667; send(USART2, '?');")
    assert sigm4("run", elf, "--console", "usart1").stdout == ":\n"


def test_bytes_take_their_time_however_the_firmware_waits(workshop):
    """The second loop counts its turns, so they cannot be skipped."""
    body = """start_usart2(0); start_counter(); volatile int turns = 0;
        for (int counts = 0; counts < 2; counts++) {
            uint32_t start = CYCCNT;
            for (int i = 0; i < 10; i++) send(USART2, ' ');
            while (!(USART2->sr & BIT(6))) if (counts) turns++;
            note(CYCCNT - start);
        }
        note(turns);"""
    *times, turns = workshop.notes(workshop.bare_main(body))
    assert all(0 < time - 10 * FRAME_CYCLES < 50 for time in times)
    assert turns > 2 * FRAME_CYCLES / 20


def test_the_line_goes_idle_after_the_last_byte(workshop):
    before = "HANDLER(serve) { note(USART2->sr & 0x30); (void)USART2->dr; }"
    body = 'enable_line(38, serve); start_usart2(0x30); ASM("wfi; wfi; wfi");'
    assert workshop.notes(workshop.bare_main(body, before), b"ab") == [0x20, 0x20, 0x10]


def test_firmware_with_a_tick_can_give_up_waiting_for_input(workshop):
    before = "static volatile int ticks; HANDLER(tick) { ticks++; }"
    body = """start_usart2(0); handlers[SYSTICK] = tick; SYST_RVR = 15999; SYST_CSR = 7;
        while (!(USART2->sr & BIT(5)) && ticks < 20) {} note(ticks);"""
    assert workshop.notes(workshop.bare_main(body, before), None) == [20]


@pytest.mark.parametrize(("number", "line"), [(2, 28), (3, 29), (4, 30), (5, 50), (6, 54), (7, 55)])
def test_a_timer_interrupts_at_twice_its_buses_clock(workshop, number, line):
    before = f"""static volatile int count; static timer *const it = TIM({number});
        HANDLER(update) {{ it->sr = 0; count++; }}"""
    body = f"""run_at_168_mhz(); start_counter(); RCC_APB1ENR = BIT({number - 2});
        note(it->arr); it->psc = 83; it->arr = 999; it->egr = 1; it->sr = 0; it->dier = 1;
        enable_line({line}, update); uint32_t start = CYCCNT; it->cr1 = 1;
        while (count < 10) ASM("wfi"); note(CYCCNT - start); note(it->cnt);"""
    highest, cycles, count = workshop.notes(workshop.bare_main(body, before))
    assert highest == (0xFFFFFFFF if number in (2, 5) else 0xFFFF)
    assert 0 < cycles - 10 * 168000 < 168
    assert count == 0


def test_a_timer_counts_down_preloads_stops_after_one_pulse_and_is_reset(workshop):
    body = """RCC_APB1ENR = 2; timer *it = TIM(3);
        it->psc = 99; it->cr1 = 1; SYST_RVR = 999; SYST_CSR = 5; while (!(SYST_CSR & BIT(16))) {}
        note(it->cnt / 100);
        it->cr1 = 0x90; it->arr = 50; it->egr = 1; note(it->cnt); note(it->sr & 1); it->sr = 0;
        it->arr = 20; it->cr1 = 0x99; while (!(SYST_CSR & BIT(16))) {} note(it->cnt);
        while (!(it->sr & 1)) {} note(it->cnt); note(it->cr1);
        RCC_APB1RSTR = 2; RCC_APB1RSTR = 0; note(it->arr);"""
    assert workshop.notes(workshop.bare_main(body)) == [10, 50, 1, 41, 20, 0x98, 0xFFFF]


def test_a_free_running_timer_wraps_many_times_between_readings(workshop):
    body = """RCC_APB1ENR = 2; start_counter(); TIM(3)->arr = 99; TIM(3)->cr1 = 1;
        for (int i = 0; i < 3; i++) {
            for (volatile int wait = 0; wait < 777; wait++) {}
            uint32_t count, cycles;
            ASM("ldr %0, [%2]; ldr %1, [%3]" : "=&r"(count), "=r"(cycles)
                : "r"(&TIM(3)->cnt), "r"(&CYCCNT));
            note((cycles - count) % 100);
        }"""
    assert len(set(workshop.notes(workshop.bare_main(body)))) == 1


def test_each_reset_has_its_cause_and_keeps_the_ram(workshop):
    body = """static NOINIT volatile uint32_t boots, causes[3], fed_until;
        boots = RCC_CSR & BIT(27) ? 0 : boots + 1; causes[boots] = RCC_CSR >> 24; RCC_CSR = BIT(24);
        if (boots == 0) { run_at_168_mhz(); RESET_NOW(); }
        if (boots == 1) {
            start_counter(); IWDG_KR = 0xCCCC; IWDG_KR = 0x5555; IWDG_PR = 3; IWDG_RLR = 9;
            IWDG_KR = 0xAAAA; IWDG_RLR = 1;
            while (CYCCNT < 500000) IWDG_KR = 0xAAAA;
            fed_until = CYCCNT; for (;;) {}
        }
        note(CYCCNT - fed_until); note(RCC_CFGR | FLASH_ACR | IWDG_PR);
        for (int i = 0; i < 3; i++) note(causes[i]);"""
    starved, settings, *causes = workshop.notes(workshop.bare_main(body))
    assert (settings, causes) == (0, [0x0E, 0x14, 0x24])
    assert 0 < starved - 160000 < 8000  # ten milliseconds, and starting up


def test_the_crystal_and_the_pll_take_time_to_start(workshop):
    body = """start_counter(); RCC_CR |= BIT(16); while (!(RCC_CR & BIT(17))) {} note(CYCCNT);
        CYCCNT = 0; run_at_168_mhz(); note(CYCCNT); note(RCC_CFGR & 15);"""
    crystal, pll, switch = workshop.notes(workshop.bare_main(body))
    assert (crystal // 100, pll // 100, switch) == (320, 16, 0xA)


def test_the_crystal_may_be_turned_off_before_the_pll(workshop):
    body = "RCC_PLLCFGR = 0x7405408; RCC_CR |= 0x1010000; RCC_CR &= ~BIT(16); note(RCC_CR >> 16);"
    assert workshop.notes(workshop.bare_main(body)) == [0x100]


def test_the_unique_id_follows_the_seed(workshop):
    body = """for (int i = 0; i < 3; i++) note(R(0x1FFF7A10 + 4 * i));
        note(*(volatile uint16_t *)0x1FFF7A22); note(R(0xE0042000) & 0xFFF);"""
    elf = workshop.bare_main(body)
    first, again, other = (workshop.notes(elf, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert len({*first[:3], *other[:3]}) == 6
    assert first[3:] == [1024, 0x413]


def test_pins_read_back_and_a_peripheral_has_a_bit_band(workshop):
    body = """R(0x42000000 + 32 * 0x23830 + 4 * 3) = 1; note(RCC_AHB1ENR);
        GPIO('D')->moder = 0x55 << 24; GPIO('D')->pupdr = 1; GPIO('D')->odr = 0x3000;
        GPIO('D')->bsrr = 0x10008000; note(GPIO('D')->idr);"""
    done = sigm4("run", workshop.bare_main(body))
    assert done.stdout == ": 100008 a001\n"
    assert "pins, which are not connected" in done.stderr


NOT_MODELLED = {
    "I2C1 is not modelled": "R(0x40005400);",
    "RTC is not modelled": "R(0x40002800) = 1;",
    "CRC is not modelled": "R(0x42000000 + 32 * 0x23000) = 1;",
    "ETM is not modelled": "R(0xE0041000);",
    "the FPB is modelled only for a probe": "R(0xE0002000);",
    "the system memory, which is not modelled": "((void (*)(void))0x1FFF0001)();",
    "RCC's register at 0x400238F0 is not modelled": "R(0x400238F0) = 1;",
    "FLASH's read protection is not": "set_options(0x0FFF55EC);",
    "FLASH's option of a watchdog": "set_options(0x0FFFAACC);",
    "USART2's flow control is not modelled": "start_usart2(0); USART2->cr3 = BIT(8);",
    "TIM2's use for capture, PWM or other waves": "RCC_APB1ENR = 1; TIM(2)->ccmr[0] = 0x60;",
    "DWT's register at 0xE0001008": "R(0xE0001008);",
    "FPU's interrupt": """ISER(81) = BIT(17); ASM(".fpu fpv4-sp-d16; vdiv.f32 s0, s0, s0");
        ICSR = 0;""",
    "held in reset": "RCC_APB1RSTR = RCC_APB1ENR = 1; TIM(2)->cr1 = 1;",
    "Stop and Standby": 'SCR = 4; ASM("wfi");',
    "the semihosting call 0x12 is not modelled": "semihost(0x12, NULL);",
    "DR is written before TXE": "start_usart2(0); for (int i = 0; i < 3; i++) USART2->dr = ' ';",
    "sleeps with no interrupt to wake it": 'ASM("wfi");',
}


@pytest.mark.parametrize("cause", NOT_MODELLED)
def test_what_is_not_modelled_stops_the_run_even_if_faults_are_delivered(workshop, cause):
    with pytest.raises(Failure, match=re.escape(cause)):
        workshop.notes(workshop.bare_main(NOT_MODELLED[cause]), deliver_faults=True)


def test_a_c_library_prints_and_exits_by_semihosting(workshop):
    before = "#include <stdio.h>\n#include <stdlib.h>\nvoid initialise_monitor_handles(void);"
    body = 'initialise_monitor_handles(); printf("%d\\n", 42); exit(7);'
    libraries = (
        "-Wl,--defsym=end=0x20008000,--defsym=_fini=0,--start-group,-lc,-lrdimon,-lgcc,--end-group"
    )
    done = sigm4("run", workshop.bare_main(body, before, libraries))
    assert done.stdout == "42\n"
    refused(done, 1, "exited with status 7")
