/* The two clock modes, both from the 16 MHz HSI. The RNG runs from the HSI48. */
#include "stm32l4r5.h"

#define HSION BIT(8)
#define HSIRDY BIT(10)
#define PLLON BIT(24)
#define PLLRDY BIT(25)
#define HSI48ON BIT(0)
#define HSI48RDY BIT(1)
#define SOURCE_HSI 1
#define SOURCE_PLL 3
#define PWR_CLOCK 28
#define RANGE_MASK (BIT(9) | BIT(10))
#define RANGE_1 BIT(9)
#define VOLTAGE_CHANGING BIT(10)
#define PREFETCH_AND_CACHES (BIT(8) | BIT(9) | BIT(10))
#define WAIT_STATES_MASK UINT32_C(0xF)
#define MHZ_FOR_EACH_FLASH_CYCLE 20

/* The HSI times 10 is 160 MHz, and over r that is the core clock. */
#define VCO_MHZ 160
#define PLL(r) (2 | 10 << 8 | BIT(24) | ((r) / 2 - 1) << 25)

_Static_assert(PLATFORM_FAST_MHZ == 80 && PLATFORM_BENCHMARK_MHZ == 20,
               "the PLL's settings here are for these two clocks");

/* A debugger may have left the PLL running, so nothing here assumes the reset state. */
static void clock_setup(uint32_t megahertz) {
    const uint32_t wait_states = (megahertz - 1) / MHZ_FOR_EACH_FLASH_CYCLE;
    enable_clock(&RCC_APB1ENR1, PWR_CLOCK);
    PWR_CR1 = (PWR_CR1 & ~RANGE_MASK) | RANGE_1;
    while (PWR_SR2 & VOLTAGE_CHANGING) {
    }
    start_oscillator(&RCC_CR, HSION, HSIRDY);
    switch_clock(&RCC_CFGR, SOURCE_HSI);
    RCC_CFGR = SOURCE_HSI; /* and no bus is divided */
    RCC_CR &= ~PLLON;
    while (RCC_CR & PLLRDY) {
    }
    RCC_PLLCFGR = PLL(VCO_MHZ / megahertz);
    start_oscillator(&RCC_CR, PLLON, PLLRDY);
    FLASH_ACR = PREFETCH_AND_CACHES | wait_states;
    while ((FLASH_ACR & WAIT_STATES_MASK) != wait_states) {
    }
    switch_clock(&RCC_CFGR, SOURCE_PLL);
    start_oscillator(&RCC_CRRCR, HSI48ON, HSI48RDY);
    RCC_CCIPR = 0; /* which gives the RNG the HSI48, and the serial port its bus's clock */
}

void hal_setup(enum clock_mode mode) {
    const uint32_t megahertz = mode == CLOCK_FAST ? PLATFORM_FAST_MHZ : PLATFORM_BENCHMARK_MHZ;
    clock_setup(megahertz);
    serial_setup(1000000 * megahertz);
    timer_setup();
    (void)LPUART1_RDR; /* which drops whatever noise came in meanwhile */
}
