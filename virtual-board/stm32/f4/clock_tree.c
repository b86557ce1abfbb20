/* The STM32F4's oscillators, PLL and prescalers, and their limits. */
#include "f4.h"

enum {
    CR = 0x00,
    PLLCFGR = 0x04,
    CFGR = 0x08,
    CIR = 0x0C,
    FIRST_RESETS = 0x10, /* three groups of six words: resets, enables, and enables in sleep */
    FIRST_SLEEP_ENABLES = 0x50,
    BDCR = 0x70,
    CSR = 0x74,
    SSCGR = 0x80,
    PLLI2SCFGR = 0x84,
    DCKCFGR = 0x8C, /* which only later chips have, but into which embassy writes back a 0 */
};
enum source {
    HSI,
    HSE,
    PLL,
    PLLI2S,
    LSI,
    LSE,
    SOURCES
};
#define PLL_FROM_HSE BIT(22)
#define CR_WRITABLE 0x050D00F9u
#define CSR_KEPT 0xFE000001u
#define CCM_CLOCK BIT(20)
#define HSI_MEGAHERTZ 16.0
#define HSE_MEGAHERTZ 8.0 /* the Discovery's crystal */

static enum source pll_input(const struct rcc *rcc) {
    return WORD(PLLCFGR) & PLL_FROM_HSE ? HSE : HSI;
}

static double pll_input_megahertz(const struct rcc *rcc) {
    return (pll_input(rcc) == HSE ? HSE_MEGAHERTZ : HSI_MEGAHERTZ) / FIELD(WORD(PLLCFGR), 0, 6);
}

static double vco_megahertz(const struct rcc *rcc) {
    return pll_input_megahertz(rcc) * FIELD(WORD(PLLCFGR), 6, 9);
}

static double system_megahertz(const struct rcc *rcc) {
    if (rcc_source(rcc) == PLL) {
        return vco_megahertz(rcc) / (2 * FIELD(WORD(PLLCFGR), 16, 2) + 2);
    }
    return rcc_source(rcc) == HSE ? HSE_MEGAHERTZ : HSI_MEGAHERTZ;
}

static unsigned bus_divider(const struct rcc *rcc, struct gate gate) {
    return apb_divider(FIELD(WORD(CFGR), gate.enable_register == RCC_APB1ENR ? 10 : 13, 3));
}

static double serial_divider(struct device *device, const struct rcc *rcc) {
    return bus_divider(rcc, device->placement->gate);
}

static double rng_megahertz(struct machine *machine, const struct rcc *rcc) {
    if (!rcc_is_on(rcc, PLL) || !rcc_is_on(rcc, pll_input(rcc))) {
        machine_stop(machine, "the RNG is used without its clock: the PLL is off");
    }
    return vco_megahertz(rcc) / FIELD(WORD(PLLCFGR), 24, 4);
}

static void check_pll(struct machine *machine, const struct rcc *rcc) {
    if (!rcc_is_on(rcc, pll_input(rcc))) {
        machine_stop(machine, "the PLL runs from an oscillator that is off");
    }
    rcc_check_range(machine, "the PLL input", pll_input_megahertz(rcc), 1, 2);
    rcc_check_range(machine, "the PLL's VCO", vco_megahertz(rcc), 100, 432);
    if (FIELD(WORD(PLLCFGR), 24, 4) < 2) {
        machine_stop(machine, "the PLL's Q divider is out of range: it must be at least 2");
    }
}

static void check(struct machine *machine, const struct rcc *rcc) {
    const unsigned source = rcc_source(rcc);
    if (rcc_is_on(rcc, PLL) && (source == PLL || !rcc_is_on(rcc_of(machine), PLL))) {
        check_pll(machine, rcc); /* which is used or is starting */
    }
    if (source > PLL || !rcc_is_on(rcc, source)) {
        machine_stop(machine, "the core runs from a clock source that is off");
    }
    const double core = rcc_core_megahertz(rcc);
    rcc_check_range(machine, "the core clock", core, 0,
                    power_is_at_full_scale(machine) ? 168 : 144);
    rcc_check_range(machine, "the APB1 clock", core / apb_divider(FIELD(WORD(CFGR), 10, 3)), 0, 42);
    rcc_check_range(machine, "the APB2 clock", core / apb_divider(FIELD(WORD(CFGR), 13, 3)), 0, 84);
    rcc_check_wait_states(machine, core, machine->chip->flash_megahertz);
}

static void apply(struct machine *machine, const struct rcc *rcc) {
    memory_gate(machine, MEMORY_CCM, WORD(RCC_AHB1ENR) & CCM_CLOCK);
}

static bool has_register(uint32_t offset) {
    const uint32_t in_group = (offset - FIRST_RESETS) % GROUP_BYTES;
    if (offset >= BDCR) {
        return offset <= CSR || offset == SSCGR || offset == PLLI2SCFGR || offset == DCKCFGR;
    }
    return offset < FIRST_RESETS || (in_group != 0xC && in_group <= 0x14);
}

/* The chip does not let the clock that it runs from be turned off. */
static uint32_t oscillators_in_use(const struct rcc *rcc) {
    const struct oscillator *all = rcc->tree->oscillators;
    return BIT(all[rcc_source(rcc)].on) |
           (rcc_source(rcc) == PLL ? BIT(all[pll_input(rcc)].on) : 0);
}

static uint32_t accepted(struct device *device, uint32_t offset, uint32_t value) {
    const struct rcc *rcc = device->state;
    switch (offset) {
    case CR:
        return (value & CR_WRITABLE) | oscillators_in_use(rcc);
    case PLLCFGR:
        if (rcc_is_on(rcc, PLL) && value != WORD(offset)) {
            machine_stop(device->machine, "the PLL is configured while it runs");
        }
        return value;
    case CIR:
        device_refuse_bits(device, value, 0x3F00, "interrupt");
        return 0;
    case BDCR:
        return rcc_backup_domain(device, value, 0x8305, f4_power_unlocks_backup(device->machine));
    case CSR:
        return value & CSR_KEPT;
    case SSCGR:
        device_refuse_bits(device, value, BIT(31), "spread spectrum");
        return value;
    case DCKCFGR:
        device_refuse_bits(device, value, UINT32_MAX, "register DCKCFGR, which this chip lacks,");
        return 0;
    default:
        return value;
    }
}

const struct clock_tree f4_clock_tree = {
    .oscillators = {[HSI] = {CR, 0, 1, 2.2e-6},
                    [HSE] = {CR, 16, 17, 2e-3},
                    [PLL] = {CR, 24, 25, 100e-6},
                    [PLLI2S] = {CR, 26, 27, 100e-6},
                    [LSI] = {CSR, 0, 1, 15e-6},
                    [LSE] = {BDCR, 0, 1, INFINITY}},
    .oscillator_count = SOURCES,
    .lsi = LSI,
    .lse = LSE,
    .configuration = CFGR,
    .status = CSR,
    .power_on_flags = BIT(25) | BIT(26) | BIT(27),
    .remove_flags = BIT(24),
    .at_reset = {[CR / 4] = 0x81,
                 [PLLCFGR / 4] = 0x24003010,
                 [RCC_AHB1ENR / 4] = CCM_CLOCK,
                 [FIRST_SLEEP_ENABLES / 4] = 0x7E6791FF,
                 0xF1,
                 0x1,
                 0,
                 0x36FEC9FF,
                 0x75F33,
                 [PLLI2SCFGR / 4] = 0x20003000},
    .has_register = has_register,
    .accepted = accepted,
    .check = check,
    .apply = apply,
    .system_megahertz = system_megahertz,
    .bus_divider = bus_divider,
    .serial_divider = serial_divider,
    .rng_megahertz = rng_megahertz,
};
