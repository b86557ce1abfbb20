/* Between rcc.c, which has what every reset and clock controller does, and a family's clock tree.
 */
#ifndef RCC_H
#define RCC_H

#include <math.h>

#include "stm32.h"

#define RCC_WORDS 42
#define MOST_OSCILLATORS 7
#define GROUP_BYTES                                                                                \
    0x20 /* from a register of resets to that of enables, and on to those in sleep */
#define SWITCH_STATUS 0xCu

struct rcc {
    uint32_t words[RCC_WORDS];
    double ready_at[MOST_OSCILLATORS];
    bool watchdog_holds_lsi;
    const struct clock_tree *tree;
};
#define WORD(offset) rcc->words[(offset) / 4]

/* The controller's parameters. */
struct clock_tree {
    struct oscillator {
        uint8_t offset, on, ready;         /* a register, and two of its bits */
        double seconds_to_start;           /* INFINITY if the board has no crystal for it */
    } oscillators[MOST_OSCILLATORS];       /* those for the core come first, as CFGR numbers them */
    uint8_t oscillator_count, lsi, lse;    /* the last has its bits in BDCR */
    uint8_t configuration, status;         /* the offsets of CFGR and CSR */
    uint32_t power_on_flags, remove_flags; /* in CSR */
    uint32_t at_reset[RCC_WORDS];
    bool (*has_register)(uint32_t offset);
    uint32_t (*accepted)(struct device *, uint32_t offset, uint32_t value); /* what it then holds */
    void (*check)(struct machine *, const struct rcc *); /* a state that may be still to come */
    void (*apply)(struct machine *, const struct rcc *); /* beyond the devices' gates; or NULL */
    double (*system_megahertz)(const struct rcc *);      /* before the core's prescaler */
    unsigned (*bus_divider)(const struct rcc *, struct gate);
    double (*serial_divider)(struct device *, const struct rcc *);
    double (*rng_megahertz)(struct machine *, const struct rcc *);
};

struct rcc *rcc_of(struct machine *);
bool rcc_is_on(const struct rcc *, unsigned oscillator);
double rcc_core_megahertz(const struct rcc *);

static inline unsigned rcc_source(const struct rcc *rcc) {
    return FIELD(WORD(rcc->tree->configuration), 0, 2);
}

static inline unsigned apb_divider(uint32_t prescaler) {
    return prescaler < 4 ? 1 : BIT(prescaler - 3);
}

/* What BDCR holds after a write, which changes only those `bits`, and only if PWR allows it. */
uint32_t rcc_backup_domain(struct device *, uint32_t value, uint32_t bits, bool is_unlocked);

/* These stop the run. */
void rcc_check_range(struct machine *, const char *what, double megahertz, double lowest,
                     double highest);
void rcc_check_wait_states(struct machine *, double megahertz, double megahertz_for_each);

#endif
