/* The STM32L4+'s oscillators, PLL and prescalers, and their limits. The Nucleo has a crystal for
 * the LSE, and none for the HSE. */
#include "l4.h"

enum {
    CR = 0x00,
    ICSCR = 0x04,
    CFGR = 0x08,
    PLLCFGR = 0x0C,
    PLLSAI1CFGR = 0x10,
    PLLSAI2CFGR = 0x14,
    CIER = 0x18,
    CIFR = 0x1C,
    CICR = 0x20,
    FIRST_RESETS = 0x28, /* three groups of seven words: resets, enables, and enables in sleep */
    FIRST_SLEEP_ENABLES = 0x68,
    CCIPR = 0x88,
    BDCR = 0x90,
    CSR = 0x94,
    CRRCR = 0x98,
    CCIPR2 = 0x9C,
};
enum source {
    MSI,
    HSI,
    HSE,
    PLL,
    HSI48,
    LSI,
    LSE,
    SOURCES
};
#define MSI_LOCK BIT(2) /* to the LSE. Here the MSI is exact with or without it. */
#define RANGE_FROM_CR BIT(3)
#define CR_WRITABLE 0x01000BF9u
#define Q_OUTPUT BIT(20)
#define R_OUTPUT BIT(24)
#define FLASH_CLOCK BIT(8)
#define HSI_MEGAHERTZ 16.0
#define LSE_MEGAHERTZ 0.032768
#define FIRST_USART 0x40004400 /* USART2, from which the next three follow a slot apart */

static double msi_megahertz(const struct rcc *rcc) {
    static const double ranges[16] = {0.1, 0.2, 0.4, 0.8, 1, 2, 4, 8, 16, 24, 32, 48};
    return ranges[WORD(CR) & RANGE_FROM_CR ? FIELD(WORD(CR), 4, 4) : FIELD(WORD(CSR), 8, 4)];
}

/* Or PLL, if it has none. */
static enum source pll_input(const struct rcc *rcc) {
    return (FIELD(WORD(PLLCFGR), 0, 2) + 3) % 4;
}

static double pll_input_megahertz(const struct rcc *rcc) {
    return (pll_input(rcc) == MSI ? msi_megahertz(rcc) : HSI_MEGAHERTZ) /
           (FIELD(WORD(PLLCFGR), 4, 4) + 1);
}

static double vco_megahertz(const struct rcc *rcc) {
    return pll_input_megahertz(rcc) * FIELD(WORD(PLLCFGR), 8, 7);
}

static double pll_output_megahertz(const struct rcc *rcc, unsigned divider_at) {
    return vco_megahertz(rcc) / (2 * FIELD(WORD(PLLCFGR), divider_at, 2) + 2);
}

static double system_megahertz(const struct rcc *rcc) {
    return rcc_source(rcc) == PLL   ? pll_output_megahertz(rcc, 25)
           : rcc_source(rcc) == MSI ? msi_megahertz(rcc)
                                    : HSI_MEGAHERTZ;
}

static unsigned bus_divider(const struct rcc *rcc, struct gate gate) {
    return apb_divider(FIELD(WORD(CFGR), gate.enable_register == RCC_APB2ENR ? 11 : 8, 3));
}

/* CCIPR has two bits for each: USART1 to UART5, and then the low-power UART. */
static double serial_divider(struct device *device, const struct rcc *rcc) {
    const struct placement *usart = device->placement;
    const unsigned number = usart->gate.enable_register == RCC_APB2ENR ? 0
                            : usart->gate.enable_register == RCC_APB1ENR2
                                ? 5
                                : 1 + (usart->base - FIRST_USART) / SLOT;
    const unsigned choice = FIELD(WORD(CCIPR), 2 * number, 2);
    if (choice >= 2 && !rcc_is_on(rcc, choice == 2 ? HSI : LSE)) {
        machine_stop(device->machine, "%s runs from an oscillator that is off", usart->name);
    }
    return choice == 0 ? bus_divider(rcc, usart->gate)
                       : rcc_core_megahertz(rcc) / (choice == 1   ? system_megahertz(rcc)
                                                    : choice == 2 ? HSI_MEGAHERTZ
                                                                  : LSE_MEGAHERTZ);
}

static double rng_megahertz(struct machine *machine, const struct rcc *rcc) {
    const unsigned choice = FIELD(WORD(CCIPR), 26, 2);
    if (choice == 0 && rcc_is_on(rcc, HSI48)) {
        return 48;
    }
    if (choice == 2 && rcc_is_on(rcc, PLL) && WORD(PLLCFGR) & Q_OUTPUT) {
        return pll_output_megahertz(rcc, 21);
    }
    if (choice != 3 || !rcc_is_on(rcc, MSI)) {
        machine_stop(machine,
                     "the RNG is used without its clock: the one that CLK48SEL names is off");
    }
    return msi_megahertz(rcc);
}

static void check_pll(struct machine *machine, const struct rcc *rcc) {
    if (pll_input(rcc) == PLL || !rcc_is_on(rcc, pll_input(rcc))) {
        machine_stop(machine, "the PLL runs from an oscillator that is off");
    }
    rcc_check_range(machine, "the PLL input", pll_input_megahertz(rcc), 2.66, 16);
    rcc_check_range(machine, "the PLL's VCO", vco_megahertz(rcc), 64,
                    power_range(machine) == RANGE_2 ? 128 : 344);
}

static void check(struct machine *machine, const struct rcc *rcc) {
    const enum voltage_range range = power_range(machine);
    if (rcc_is_on(rcc, PLL)) {
        check_pll(machine, rcc);
    }
    if (!rcc_is_on(rcc, rcc_source(rcc)) ||
        (rcc_source(rcc) == PLL && !(WORD(PLLCFGR) & R_OUTPUT))) {
        machine_stop(machine, "the core runs from a clock source that is off");
    }
    const double core = rcc_core_megahertz(rcc);
    rcc_check_range(machine, "the core clock", core, 1e-4, range == RANGE_2 ? 26 : 120);
    if (core > 80 &&
        range != RANGE_1_BOOST) { /* no stop, since pqm4's firmware does so, and works */
        machine_remark(machine,
                       "the core ran above 80 MHz without the boost mode that ST requires");
    }
    rcc_check_wait_states(machine, core,
                          range != RANGE_2 ? machine->chip->flash_megahertz
                          : core > 24      ? 9
                                           : 8);
}

static bool has_register(uint32_t offset) {
    const uint32_t in_group = (offset - FIRST_RESETS) % GROUP_BYTES;
    if (offset >= CCIPR) {
        return offset <= CCIPR2 && offset != CCIPR + 4;
    }
    return offset < FIRST_RESETS ? offset <= CICR : in_group != 0xC && in_group != 0x1C;
}

/* The chip does not let the clock that it runs from be turned off. */
static uint32_t oscillators_in_use(const struct rcc *rcc) {
    const enum source root = rcc_source(rcc) == PLL ? pll_input(rcc) : rcc_source(rcc);
    return BIT(rcc->tree->oscillators[rcc_source(rcc)].on) | BIT(rcc->tree->oscillators[root].on);
}

static uint32_t accepted(struct device *device, uint32_t offset, uint32_t value) {
    const struct rcc *rcc = device->state;
    const uint32_t changed = value ^ WORD(offset);
    switch (offset) {
    case CR:
        device_refuse_bits(device, value, 0x14010000, "HSE or SAI PLLs");
        return (value & (CR_WRITABLE | (rcc_is_on(rcc, LSE) ? MSI_LOCK : 0))) |
               oscillators_in_use(rcc) | (WORD(CR) & RANGE_FROM_CR);
    case ICSCR:
        device_refuse_bits(device, changed, UINT32_MAX, "trimming");
        return value;
    case PLLCFGR:
        if (rcc_is_on(rcc, PLL) && changed & ~(BIT(16) | Q_OUTPUT | R_OUTPUT)) {
            machine_stop(device->machine, "the PLL is configured while it runs");
        }
        return value;
    case CIER:
        device_refuse_bits(device, value, UINT32_MAX, "interrupt");
        return 0;
    case CIFR:
    case CICR:
        return 0;
    case RCC_AHB1ENR:
        device_refuse_bits(device, changed, FLASH_CLOCK, "stopping of the flash's clock");
        return value;
    case BDCR:
        device_refuse_bits(device, value, 0x01000020, "watching or output of the LSE");
        return rcc_backup_domain(device, value, 0x0200831D,
                                 l4_power_unlocks_backup(device->machine));
    case CSR:
        return value & 0xFF000F01;
    case CRRCR:
        return value & 1;
    default:
        return value;
    }
}

const struct clock_tree l4_clock_tree = {
    .oscillators = {[MSI] = {CR, 0, 1, 3e-6},
                    [HSI] = {CR, 8, 10, 1e-6},
                    [HSE] = {CR, 16, 17, 0},
                    [PLL] = {CR, 24, 25, 15e-6},
                    [HSI48] = {CRRCR, 0, 1, 3e-6},
                    [LSI] = {CSR, 0, 1, 80e-6},
                    [LSE] = {BDCR, 0, 1, 2}},
    .oscillator_count = SOURCES,
    .lsi = LSI,
    .lse = LSE,
    .configuration = CFGR,
    .status = CSR,
    .power_on_flags = BIT(26) | BIT(27),
    .remove_flags = BIT(23),
    .at_reset = {[CR / 4] = 0x61,
                 [ICSCR / 4] = 0x40000000,
                 [PLLCFGR / 4] = 0x1000,
                 [PLLSAI1CFGR / 4] = 0x1000,
                 [PLLSAI2CFGR / 4] = 0x1000,
                 [RCC_AHB1ENR / 4] = FLASH_CLOCK,
                 [FIRST_SLEEP_ENABLES / 4] = 0x31307,
                 0x5477FF,
                 0x301,
                 0,
                 0xF3FECC3F,
                 0x23,
                 0x1677801,
                 [CSR / 4] = 0x600},
    .has_register = has_register,
    .accepted = accepted,
    .check = check,
    .system_megahertz = system_megahertz,
    .bus_divider = bus_divider,
    .serial_divider = serial_divider,
    .rng_megahertz = rng_megahertz,
};
