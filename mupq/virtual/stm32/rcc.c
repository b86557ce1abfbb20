/* The reset and clock controller. A new clock counts at once, but the flags that firmware waits for
 * come as late as on the chip. */
#include "machine/polling.h"
#include "stm32.h"

enum {
    CR = 0x00,
    PLLCFGR = 0x04,
    CFGR = 0x08,
    CIR = 0x0C,
    FIRST_RESETS = 0x10, /* three groups of six words: resets, enables, and enables in sleep */
    FIRST_ENABLES = 0x30,
    FIRST_SLEEP_ENABLES = 0x50,
    BDCR = 0x70,
    CSR = 0x74,
    SSCGR = 0x80,
    PLLI2SCFGR = 0x84,
};
#define GROUP_BYTES 0x20
enum source {
    HSI,
    HSE,
    PLL,
    PLLI2S,
    LSI,
    SOURCES
};
#define PLL_FROM_HSE BIT(22)
#define CR_WRITABLE 0x050D00F9u
#define SWITCH_STATUS 0xCu
#define CCM_CLOCK BIT(20)
#define REMOVE_FLAGS BIT(24)
#define HSI_MEGAHERTZ 16.0
#define HSE_MEGAHERTZ 8.0 /* the Discovery's crystal */

static const struct oscillator {
    uint8_t offset, on; /* its ready flag is the next bit up */
    double seconds_to_start;
} oscillators[] = {[HSI] = {CR, 0, 2.2e-6},
                   [HSE] = {CR, 16, 2e-3},
                   [PLL] = {CR, 24, 100e-6},
                   [PLLI2S] = {CR, 26, 100e-6},
                   [LSI] = {CSR, 0, 15e-6}};

struct rcc {
    uint32_t words[PLLI2SCFGR / 4 + 1];
    double ready_at[SOURCES];
    bool watchdog_holds_lsi;
};
#define WORD(offset) rcc->words[(offset) / 4]

static struct rcc *rcc_of(struct machine *machine) {
    return device_of_type(machine, &rcc_type)->state;
}

static bool is_on(const struct rcc *rcc, enum source source) {
    return WORD(oscillators[source].offset) & BIT(oscillators[source].on) ||
           (source == LSI && rcc->watchdog_holds_lsi);
}

static enum source pll_input(const struct rcc *rcc) {
    return WORD(PLLCFGR) & PLL_FROM_HSE ? HSE : HSI;
}

static double pll_input_megahertz(const struct rcc *rcc) {
    return (pll_input(rcc) == HSE ? HSE_MEGAHERTZ : HSI_MEGAHERTZ) / FIELD(WORD(PLLCFGR), 0, 6);
}

static double vco_megahertz(const struct rcc *rcc) {
    return pll_input_megahertz(rcc) * FIELD(WORD(PLLCFGR), 6, 9);
}

static double core_megahertz(const struct rcc *rcc) {
    static const unsigned dividers[] = {2, 4, 8, 16, 64, 128, 256, 512};
    const uint32_t source = FIELD(WORD(CFGR), 0, 2), prescaler = FIELD(WORD(CFGR), 4, 4);
    double megahertz = source == HSE ? HSE_MEGAHERTZ : HSI_MEGAHERTZ;
    if (source == PLL) {
        megahertz = vco_megahertz(rcc) / (2 * FIELD(WORD(PLLCFGR), 16, 2) + 2);
    }
    return prescaler < 8 ? megahertz : megahertz / dividers[prescaler - 8];
}

static unsigned divider_of(const struct rcc *rcc, enum enable_register bus) {
    const uint32_t prescaler = FIELD(WORD(CFGR), bus == RCC_APB1ENR ? 10 : 13, 3);
    return prescaler < 4 ? 1 : BIT(prescaler - 3);
}

unsigned rcc_bus_divider(struct device *device) {
    return divider_of(rcc_of(device->machine), device->placement->gate.enable_register);
}

double rcc_rng_megahertz(struct machine *machine) {
    const struct rcc *rcc = rcc_of(machine);
    return is_on(rcc, PLL) && is_on(rcc, pll_input(rcc))
               ? vco_megahertz(rcc) / FIELD(WORD(PLLCFGR), 24, 4)
               : 0;
}

void rcc_start_lsi(struct machine *machine) {
    rcc_of(machine)->watchdog_holds_lsi = true;
}

static void check_range(struct machine *machine, const char *what, double megahertz, double lowest,
                        double highest) {
    const double rounding = 1e-9;
    if (!(megahertz >= lowest - rounding && megahertz <= highest + rounding)) {
        machine_stop(machine, "%s is out of range: %g MHz, where %g to %g are allowed", what,
                     megahertz, lowest, highest);
    }
}

static void check_pll(struct machine *machine, const struct rcc *rcc) {
    if (!is_on(rcc, pll_input(rcc))) {
        machine_stop(machine, "the PLL runs from an oscillator that is off");
    }
    check_range(machine, "the PLL input", pll_input_megahertz(rcc), 1, 2);
    check_range(machine, "the PLL's VCO", vco_megahertz(rcc), 100, 432);
    if (FIELD(WORD(PLLCFGR), 24, 4) < 2) {
        machine_stop(machine, "the PLL's Q divider is out of range: it must be at least 2");
    }
}

static void check_tree(struct machine *machine, const struct rcc *rcc) {
    const uint32_t source = FIELD(WORD(CFGR), 0, 2),
                   wait_states = machine->meter.flash.setting.wait_states;
    if (is_on(rcc, PLL) && (source == PLL || !is_on(rcc_of(machine), PLL))) { /* used or starting */
        check_pll(machine, rcc);
    }
    if (source > PLL || !is_on(rcc, source)) {
        machine_stop(machine, "the core runs from a clock source that is off");
    }
    const double core = core_megahertz(rcc);
    check_range(machine, "the core clock", core, 0, power_is_at_full_scale(machine) ? 168 : 144);
    check_range(machine, "the APB1 clock", core / divider_of(rcc, RCC_APB1ENR), 0, 42);
    check_range(machine, "the APB2 clock", core / divider_of(rcc, RCC_APB2ENR), 0, 84);
    if (core > 30.0 * (wait_states + 1)) {
        machine_stop(machine, "too few flash wait states: %u at %g MHz", wait_states, core);
    }
}

void rcc_check(struct machine *machine) {
    check_tree(machine, rcc_of(machine));
}

/* A device is held still while its reset bit is set. */
static void apply(struct machine *machine, const struct rcc *rcc) {
    for (struct device *device = machine->devices;
         device < machine->devices + machine->device_count; device++) {
        const struct gate gate = device->placement->gate;
        if (gate.enable_register == 0) {
            continue;
        }
        const bool is_in_reset = WORD(gate.enable_register - GROUP_BYTES) & BIT(gate.bit);
        device->is_clocked = WORD(gate.enable_register) & BIT(gate.bit) && !is_in_reset;
        if (is_in_reset) {
            device_reset(device, RESET_OF_THE_DEVICE);
        }
        if (device->is_clocked && device->placement->type->advance != NULL &&
            !(WORD(gate.enable_register + GROUP_BYTES) & BIT(gate.bit))) {
            machine_stop(machine, "stopping %s's clock during sleep is not modelled",
                         device->placement->name);
        }
    }
    memory_gate(machine, MEMORY_CCM, WORD(RCC_AHB1ENR) & CCM_CLOCK);
    clock_set_hertz(machine, 1e6 * core_megahertz(rcc));
}

static void reset(struct device *device, enum reset_cause cause) {
    static const uint32_t flags[] = {[RESET_POWER_ON] = BIT(25) | BIT(26) | BIT(27),
                                     [RESET_PIN] = BIT(26),
                                     [RESET_SOFTWARE] = BIT(26) | BIT(28),
                                     [RESET_WATCHDOG] = BIT(26) | BIT(29)};
    static const uint32_t sleep_enables[] = {0x7E6791FF, 0xF1, 0x1, 0, 0x36FEC9FF, 0x75F33};
    struct rcc *rcc = device->state;
    const uint32_t earlier = cause == RESET_POWER_ON ? 0 : WORD(CSR) & ~(REMOVE_FLAGS - 1);
    *rcc = (struct rcc){0};
    WORD(CR) = 0x81;
    WORD(PLLCFGR) = 0x24003010;
    WORD(RCC_AHB1ENR) = CCM_CLOCK;
    WORD(CSR) = earlier | flags[cause];
    WORD(PLLI2SCFGR) = 0x20003000;
    for (size_t i = 0; i < COUNT(sleep_enables); i++) {
        WORD(FIRST_SLEEP_ENABLES + 4 * i) = sleep_enables[i];
    }
    apply(device->machine, rcc);
}

static void check_offset(struct device *device, uint32_t offset) {
    const uint32_t in_group = (offset - FIRST_RESETS) % GROUP_BYTES;
    if (offset >= BDCR ? offset > PLLI2SCFGR || (offset > CSR && offset < SSCGR)
                       : offset >= FIRST_RESETS && (in_group == 0xC || in_group > 0x14)) {
        device_refuse(device, offset);
    }
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct rcc *rcc = device->state;
    const double seconds = clock_seconds_at(device->machine, device->now);
    uint64_t next_change = NEVER;
    check_offset(device, offset);
    uint32_t value = WORD(offset);
    for (unsigned source = 0; source < SOURCES; source++) {
        const bool is_ready = is_on(rcc, source) && seconds >= rcc->ready_at[source];
        if (is_on(rcc, source) && !is_ready) {
            next_change =
                sooner(next_change, device->now + clock_cycles_in(device->machine,
                                                                  rcc->ready_at[source] - seconds));
        }
        if (is_ready && offset == oscillators[source].offset) {
            value |= BIT(oscillators[source].on + 1);
        } else if (is_ready && offset == CFGR && source == FIELD(value, 0, 2)) {
            value = merged(value, source << 2, SWITCH_STATUS);
        }
    }
    polling_skip(device, value, next_change);
    return value;
}

/* The chip does not let the clock that it runs from be turned off. */
static uint32_t oscillators_in_use(const struct rcc *rcc) {
    const uint32_t source = FIELD(WORD(CFGR), 0, 2);
    return BIT(oscillators[source].on) | (source == PLL ? BIT(oscillators[pll_input(rcc)].on) : 0);
}

static uint32_t accepted(struct device *device, uint32_t offset, uint32_t value) {
    const struct rcc *rcc = device->state;
    switch (offset) {
    case CR:
        return (value & CR_WRITABLE) | oscillators_in_use(rcc);
    case PLLCFGR:
        if (is_on(rcc, PLL) && value != WORD(offset)) {
            machine_stop(device->machine, "the PLL is configured while it runs");
        }
        return value;
    case CFGR:
        return merged(value, WORD(CFGR) << 2, SWITCH_STATUS);
    case CIR:
        device_refuse_bits(device, value, 0x3F00, "interrupt");
        return 0;
    case BDCR:
        device_refuse_bits(device, value, 0x8307, "backup domain, with the LSE and the RTC,");
        return value;
    case CSR:
        return (value & BIT(0)) | (value & REMOVE_FLAGS ? 0 : WORD(CSR) & ~(REMOVE_FLAGS - 1));
    case SSCGR:
        device_refuse_bits(device, value, BIT(31), "spread spectrum");
        return value;
    default:
        return value;
    }
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct machine *machine = device->machine;
    struct rcc *rcc = device->state, next = *rcc;
    check_offset(device, offset);
    next.words[offset / 4] = accepted(device, offset, merged(WORD(offset), value, lanes));
    for (unsigned source = 0; source < SOURCES; source++) {
        if (is_on(&next, source) && !is_on(rcc, source)) {
            next.ready_at[source] =
                clock_seconds_at(machine, device->now) + oscillators[source].seconds_to_start;
        }
    }
    check_tree(machine, &next);
    devices_advance(machine);
    *rcc = next;
    apply(machine, rcc);
}

const struct device_type rcc_type = {
    .state_bytes = sizeof(struct rcc), .reset = reset, .read = read, .write = write};
