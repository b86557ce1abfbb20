/* The two clock modes, both from the Discovery's 8 MHz crystal. The RNG gets 48 MHz in each. */
#include "stm32f407.h"

#define HSION BIT(0)
#define HSIRDY BIT(1)
#define HSEON BIT(16)
#define HSERDY BIT(17)
#define PLLON BIT(24)
#define PLLRDY BIT(25)
#define SOURCE_HSI 0
#define SOURCE_PLL 2
#define PWR_CLOCK 28
#define REGULATOR_SCALE_1 BIT(14)
#define PREFETCH_AND_CACHES (BIT(8) | BIT(9) | BIT(10))
#define WAIT_STATES_MASK UINT32_C(7)

/* The crystal over 8 is 1 MHz. Times n and over p, that is the core clock; over q, the RNG's. */
#define PLL(n, p, q) (8 | (n) << 6 | ((p) / 2 - 1) << 16 | BIT(22) | (q) << 24)
#define PLL_RESERVED UINT32_C(0xF0BC8000)
#define BUS_DIVIDERS(apb1, apb2) ((apb1) << 10 | (apb2) << 13)
enum {
    BY_1 = 0,
    BY_2 = 4,
    BY_4 = 5
};

_Static_assert(PLATFORM_FAST_MHZ == 168 && PLATFORM_BENCHMARK_MHZ == 24,
               "the PLL's settings here are for these two clocks");

static const struct clock {
    uint32_t pll, bus_dividers, wait_states, apb1_hertz;
} clocks[] = {
    [CLOCK_FAST] = {PLL(336, 2, 7), BUS_DIVIDERS(BY_4, BY_2), 5, 42000000},
    [CLOCK_BENCHMARK] = {PLL(192, 8, 4), BUS_DIVIDERS(BY_2, BY_1), 0, 12000000},
};

/* A debugger may have left the PLL running, so nothing here assumes the reset state. */
static void clock_setup(const struct clock *clock) {
    start_oscillator(&RCC_CR, HSION, HSIRDY);
    switch_clock(&RCC_CFGR, SOURCE_HSI);
    RCC_CR &= ~PLLON;
    while (RCC_CR & PLLRDY) {
    }
    start_oscillator(&RCC_CR, HSEON, HSERDY);
    enable_clock(&RCC_APB1ENR, PWR_CLOCK);
    PWR_CR |= REGULATOR_SCALE_1;
    RCC_CFGR = clock->bus_dividers;
    RCC_PLLCFGR = (RCC_PLLCFGR & PLL_RESERVED) | clock->pll;
    start_oscillator(&RCC_CR, PLLON, PLLRDY);
    FLASH_ACR = PREFETCH_AND_CACHES | clock->wait_states;
    while ((FLASH_ACR & WAIT_STATES_MASK) != clock->wait_states) {
    }
    switch_clock(&RCC_CFGR, SOURCE_PLL);
}

void hal_setup(enum clock_mode mode) {
    clock_setup(&clocks[mode]);
    serial_setup(clocks[mode].apb1_hertz);
    timer_setup();
    (void)USART2_SR; /* these two reads drop whatever noise came in meanwhile */
    (void)USART2_DR;
}
