/* The reset and clock controller. A new clock counts at once, but the flags that firmware waits for
 * come as late as on the chip. */
#include "rcc.h"

#include <string.h>

#include "machine/polling.h"

#define RESET_FLAGS 0xFF000000u
/* In BDCR. */
#define LSEON BIT(0)
#define RTCSEL 0x300u
#define RTCEN BIT(15)
#define BDRST BIT(16)

struct rcc *rcc_of(struct machine *machine) {
    return device_of_type(machine, &rcc_type)->state;
}

bool rcc_is_on(const struct rcc *rcc, unsigned number) {
    const struct oscillator *oscillator = &rcc->tree->oscillators[number];
    return WORD(oscillator->offset) & BIT(oscillator->on) ||
           (number == rcc->tree->lsi && rcc->watchdog_holds_lsi);
}

double rcc_core_megahertz(const struct rcc *rcc) {
    static const unsigned dividers[] = {2, 4, 8, 16, 64, 128, 256, 512};
    const uint32_t prescaler = FIELD(WORD(rcc->tree->configuration), 4, 4);
    return rcc->tree->system_megahertz(rcc) / (prescaler < 8 ? 1 : dividers[prescaler - 8]);
}

unsigned rcc_bus_divider(struct device *device) {
    const struct rcc *rcc = rcc_of(device->machine);
    return rcc->tree->bus_divider(rcc, device->placement->gate);
}

double rcc_serial_divider(struct device *device) {
    const struct rcc *rcc = rcc_of(device->machine);
    return rcc->tree->serial_divider(device, rcc);
}

double rcc_rng_megahertz(struct machine *machine) {
    const struct rcc *rcc = rcc_of(machine);
    return rcc->tree->rng_megahertz(machine, rcc);
}

void rcc_start_lsi(struct machine *machine) {
    rcc_of(machine)->watchdog_holds_lsi = true;
}

void rcc_check_range(struct machine *machine, const char *what, double megahertz, double lowest,
                     double highest) {
    const double rounding = 1e-9;
    if (!(megahertz >= lowest - rounding && megahertz <= highest + rounding)) {
        machine_stop(machine, "%s is out of range: %g MHz, where %g to %g are allowed", what,
                     megahertz, lowest, highest);
    }
}

void rcc_check_wait_states(struct machine *machine, double megahertz, double megahertz_for_each) {
    const unsigned wait_states = machine->meter.flash.setting.wait_states;
    if (megahertz > megahertz_for_each * (wait_states + 1)) {
        machine_stop(machine, "too few flash wait states: %u at %g MHz", wait_states, megahertz);
    }
}

void rcc_check(struct machine *machine) {
    const struct rcc *rcc = rcc_of(machine);
    rcc->tree->check(machine, rcc);
}

/* The RTC's clock may be chosen, since to use the RTC stops the run. */
uint32_t rcc_backup_domain(struct device *device, uint32_t value, uint32_t bits, bool is_unlocked) {
    const struct rcc *rcc = device->state;
    const struct oscillator *lse = &rcc->tree->oscillators[rcc->tree->lse];
    const uint32_t old = WORD(lse->offset) & ~BDRST, changed = value ^ old;
    if (value & BDRST) {
        return BDRST;
    }
    if (!is_unlocked && changed & (LSEON | RTCSEL | RTCEN)) {
        machine_stop(device->machine, "RCC's backup domain is written while it is locked (DBP in "
                                      "PWR), which it ignores");
    }
    if (value & LSEON && isinf(lse->seconds_to_start)) {
        machine_remark(device->machine,
                       "the LSE never started, since the board has no crystal for it");
    }
    return is_unlocked ? merged(old, value, bits & ~(old & RTCSEL ? RTCSEL : 0)) : old;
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
    if (rcc->tree->apply != NULL) {
        rcc->tree->apply(machine, rcc);
    }
    clock_set_hertz(machine, 1e6 * rcc_core_megahertz(rcc));
}

static void reset(struct device *device, enum reset_cause cause) {
    static const uint32_t flags[] = {[RESET_PIN] = BIT(26),
                                     [RESET_SOFTWARE] = BIT(26) | BIT(28),
                                     [RESET_WATCHDOG] = BIT(26) | BIT(29),
                                     [RESET_FOR_OPTIONS] = BIT(26) | BIT(25)};
    const struct clock_tree *tree = device->placement->parameters;
    struct rcc *rcc = device->state;
    const uint32_t causes = cause == RESET_POWER_ON
                                ? tree->power_on_flags
                                : (WORD(tree->status) & RESET_FLAGS) | flags[cause];
    const struct rcc before = *rcc;
    const unsigned backup = tree->oscillators[tree->lse].offset;
    *rcc = (struct rcc){.tree = tree};
    memcpy(rcc->words, tree->at_reset, sizeof rcc->words);
    if (cause != RESET_POWER_ON) {
        WORD(backup) = before.words[backup / 4] & ~BDRST;
        rcc->ready_at[tree->lse] = before.ready_at[tree->lse];
    }
    WORD(tree->status) |= causes;
    apply(device->machine, rcc);
}

static void check_offset(struct device *device, uint32_t offset) {
    if (!((const struct clock_tree *)device->placement->parameters)->has_register(offset)) {
        device_refuse(device, offset);
    }
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct rcc *rcc = device->state;
    const struct clock_tree *tree = rcc->tree;
    const double seconds = clock_seconds_at(device->machine, device->now);
    uint64_t next_change = NEVER;
    check_offset(device, offset);
    uint32_t value = WORD(offset);
    for (unsigned source = 0; source < tree->oscillator_count; source++) {
        const bool is_ready = rcc_is_on(rcc, source) && seconds >= rcc->ready_at[source];
        if (rcc_is_on(rcc, source) && !is_ready && !isinf(rcc->ready_at[source])) {
            next_change =
                sooner(next_change, device->now + clock_cycles_in(device->machine,
                                                                  rcc->ready_at[source] - seconds));
        }
        if (is_ready && offset == tree->oscillators[source].offset) {
            value |= BIT(tree->oscillators[source].ready);
        } else if (is_ready && offset == tree->configuration && source == rcc_source(rcc)) {
            value = merged(value, source << 2, SWITCH_STATUS);
        }
    }
    if (polling_skip(device, value, next_change) && offset == tree->oscillators[tree->lse].offset &&
        value & LSEON && isinf(rcc->ready_at[tree->lse]) && devices_due(device->machine) == NEVER) {
        machine_stop(device->machine, "it waits for the LSE, for which the board has no crystal");
    }
    return value;
}

static uint32_t accepted(struct device *device, uint32_t offset, uint32_t value) {
    const struct rcc *rcc = device->state;
    const struct clock_tree *tree = rcc->tree;
    if (offset == tree->configuration) {
        value = merged(value, WORD(offset) << 2, SWITCH_STATUS);
    } else if (offset == tree->status) {
        value = merged(value, value & tree->remove_flags ? 0 : WORD(offset),
                       RESET_FLAGS | tree->remove_flags);
    }
    return tree->accepted(device, offset, value);
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct machine *machine = device->machine;
    struct rcc *rcc = device->state, next = *rcc;
    check_offset(device, offset);
    next.words[offset / 4] = accepted(device, offset, merged(WORD(offset), value, lanes));
    for (unsigned source = 0; source < rcc->tree->oscillator_count; source++) {
        if (rcc_is_on(&next, source) && !rcc_is_on(rcc, source)) {
            next.ready_at[source] = clock_seconds_at(machine, device->now) +
                                    rcc->tree->oscillators[source].seconds_to_start;
        }
    }
    rcc->tree->check(machine, &next);
    devices_advance(machine);
    *rcc = next;
    apply(machine, rcc);
    devices_advance(machine);
}

const struct device_type rcc_type = {
    .state_bytes = sizeof(struct rcc), .reset = reset, .read = read, .write = write};
