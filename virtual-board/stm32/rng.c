/* The RNG: a seeded generator that takes no time, and can be told to show the hardware's errors. */
#include <string.h>

#include "stm32.h"

enum {
    RNG_CR = 0,
    RNG_SR = 4,
    RNG_DR = 8
};
#define RNGEN BIT(2)
#define IE BIT(3)
#define CED BIT(5) /* the STM32L4's */
#define DRDY BIT(0)
#define CECS BIT(1)
#define SECS BIT(2)
#define CEIS BIT(5)
#define SEIS BIT(6)
#define GOOD_WORDS 8 /* before a generator begins to repeat itself */

enum fault {
    HEALTHY,
    SEED_ERROR_ONCE,
    SEED_ERROR,
    CLOCK_ERROR,
    STUCK, /* never ready */
    REPEATS,
    REPEATS_LATER,
    REPEATS_ONCE
};
static const char *const fault_names[] = {"none",  "seed-once", "seed",          "clock",
                                          "stuck", "repeats",   "repeats-later", "repeats-once"};

struct rng {
    enum fault fault;
    uint32_t control;
    uint64_t words_drawn; /* over all resets */
    bool seed_error_cleared, restarted;
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    struct rng *rng = device->state;
    rng->control = 0;
    for (unsigned fault = 0; fault < COUNT(fault_names); fault++) {
        rng->fault = strcmp(fault_names[fault], device->machine->settings.rng_fault) == 0
                         ? fault
                         : rng->fault;
    }
}

static uint32_t status(const struct rng *rng) {
    switch (rng->fault) {
    case SEED_ERROR_ONCE: /* ends when SEIS is cleared and the RNG is turned off and on */
        return rng->restarted ? DRDY : SECS | (rng->seed_error_cleared ? 0 : SEIS);
    case SEED_ERROR:
        return DRDY | SECS | SEIS;
    case CLOCK_ERROR:
        return DRDY | CECS | CEIS;
    case STUCK:
        return 0;
    default:
        return DRDY;
    }
}

/* A generator that repeats itself shows no error. */
static uint64_t place_in_the_stream(enum fault fault, uint64_t word) {
    switch (fault) {
    case REPEATS:
        return 1;
    case REPEATS_LATER:
        return word < GOOD_WORDS ? word : GOOD_WORDS;
    case REPEATS_ONCE:
        return word - (word > GOOD_WORDS);
    default:
        return word;
    }
}

static uint64_t advance(struct device *device) {
    const struct rng *rng = device->state;
    device_interrupt(device, rng->control == (RNGEN | IE) && status(rng) & (DRDY | CEIS | SEIS));
    return NEVER;
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct machine *machine = device->machine;
    struct rng *rng = device->state;
    if (offset == RNG_CR) {
        return rng->control;
    }
    if (offset > RNG_DR) {
        device_refuse(device, offset);
    }
    if (!(rng->control & RNGEN)) {
        machine_stop(machine, "the RNG is read while it is disabled");
    }
    const double megahertz = rcc_rng_megahertz(machine);
    if (megahertz > 48.000001) {
        machine_stop(machine, "the PLL's Q output is out of range: %g MHz, where the RNG allows 48",
                     megahertz);
    }
    return offset == RNG_SR ? status(rng)
                            : seeded_word(machine->settings.seed,
                                          place_in_the_stream(rng->fault, ++rng->words_drawn));
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct rng *rng = device->state;
    if (offset == RNG_CR) {
        device_refuse_bits(device, value, CED, "running without clock error detection");
        rng->restarted |= rng->seed_error_cleared && value & ~rng->control & RNGEN;
        rng->control = merged(rng->control, value, lanes & (RNGEN | IE));
    } else if (offset == RNG_SR) {
        rng->seed_error_cleared |= (lanes & ~value & SEIS) != 0;
    } else {
        device_refuse(device, offset);
    }
}

const struct device_type rng_type = {.state_bytes = sizeof(struct rng),
                                     .reset = reset,
                                     .read = read,
                                     .write = write,
                                     .advance = advance};
