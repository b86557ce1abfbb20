/* A timer, as a counter with its update event, whose channels compare but move no pin. */
#include <string.h>

#include "machine/polling.h"
#include "stm32.h"

enum {
    CR1,
    CR2,
    SMCR,
    DIER,
    SR,
    EGR,
    CCMR1,
    CCMR2,
    CCER,
    CNT,
    PSC,
    ARR,
    RCR,
    CCR1,
    CCR2,
    CCR3,
    CCR4,
    BDTR,
    WORDS = 21
};
#define CEN BIT(0)
#define UDIS BIT(1)
#define URS BIT(2)
#define OPM BIT(3)
#define DOWN BIT(4)
#define CENTRE_ALIGNED (BIT(5) | BIT(6))
#define ARPE BIT(7)
#define UIFREMAP BIT(11)                /* the STM32L4's */
#define UPDATE BIT(0)                   /* in DIER, SR and EGR */
#define CHANNEL(n) (UINT32_C(2) << (n)) /* likewise */
#define OCPE BIT(3)                     /* in a channel's byte of CCMR */

const struct timer_kind basic_timer = {UINT16_MAX, 0, false, 0},
                        small_timer = {UINT16_MAX, 2, false, 0},
                        short_timer = {UINT16_MAX, 4, true, 0},
                        long_timer = {UINT32_MAX, 4, true, 0},
                        advanced_timer = {UINT16_MAX, 4, true, 27};

struct timer {
    uint32_t words[WORDS];
    uint32_t prescaler, top, compares[4]; /* in force: their registers may wait for an update */
    uint64_t counted_to;                  /* the cycle of the latest count */
};

static const struct timer_kind *kind_of(const struct device *device) {
    return device->placement->parameters;
}

static uint32_t highest(const struct device *device) {
    return kind_of(device)->highest;
}

static uint32_t channel_flags(const struct device *device) {
    return CHANNEL(kind_of(device)->channels) - CHANNEL(0);
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct timer *)device->state =
        (struct timer){.words[ARR] = highest(device), .top = highest(device)};
}

/* A timer runs at twice its bus's clock, unless that is the core's. */
static uint64_t cycles_a_count(struct device *device) {
    return (((struct timer *)device->state)->prescaler + UINT64_C(1)) *
           ((rcc_bus_divider(device) + 1) / 2);
}

static bool is_counting(struct device *device) {
    const struct timer *timer = device->state;
    return timer->words[CR1] & CEN && device->is_clocked && timer->top != 0 &&
           !debug_unit_freezes(device);
}

/* The counts after which it has that value, if it did not wrap. */
static uint64_t counts_to(const struct device *device, uint32_t value) {
    const struct timer *timer = device->state;
    const uint32_t ahead = value - timer->words[CNT];
    return (((timer->words[CR1] & DOWN ? -ahead : ahead) - 1) & highest(device)) + UINT64_C(1);
}

/* A count beyond the top goes on to the highest, and round to the top. */
static uint64_t counts_to_wrap(const struct device *device) {
    const struct timer *timer = device->state;
    return counts_to(device, timer->words[CR1] & DOWN ? UINT32_MAX : timer->top + 1);
}

/* The cycle of its next wrap, or of a match before that on one of those channels. */
static uint64_t next_flag(struct device *device, uint32_t channels) {
    const struct timer *timer = device->state;
    if (!is_counting(device)) {
        return NEVER;
    }
    uint64_t counts = counts_to_wrap(device);
    for (unsigned i = 0; i < kind_of(device)->channels; i++) {
        counts =
            channels & CHANNEL(i) ? sooner(counts, counts_to(device, timer->compares[i])) : counts;
    }
    return timer->counted_to + counts * cycles_a_count(device);
}

/* For counts that come before the wrap. */
static void count(struct device *device, uint32_t counts) {
    struct timer *timer = device->state;
    for (unsigned i = 0; i < kind_of(device)->channels; i++) {
        timer->words[SR] |= counts_to(device, timer->compares[i]) <= counts ? CHANNEL(i) : 0;
    }
    timer->words[CNT] =
        (timer->words[CNT] + (timer->words[CR1] & DOWN ? -counts : counts)) & highest(device);
}

static void restart(struct timer *timer, bool flags) {
    if (!(timer->words[CR1] & UDIS)) {
        timer->prescaler = timer->words[PSC];
        timer->top = timer->words[ARR];
        memcpy(timer->compares, &timer->words[CCR1], sizeof timer->compares);
        timer->words[SR] |= flags ? UPDATE : 0;
        timer->words[CR1] &= timer->words[CR1] & OPM ? ~CEN : UINT32_MAX;
    }
    timer->words[CNT] = timer->words[CR1] & DOWN ? timer->top : 0;
}

/* A channel whose value lies beyond the top matches here too. */
static void wrap(struct device *device) {
    struct timer *timer = device->state;
    count(device, (uint32_t)(counts_to_wrap(device) - 1));
    restart(timer, true);
    for (unsigned i = 0; i < kind_of(device)->channels; i++) {
        const uint32_t value = timer->compares[i];
        timer->words[SR] |= value == timer->words[CNT] || value > timer->top ? CHANNEL(i) : 0;
    }
}

static void catch_up(struct device *device) {
    struct timer *timer = device->state;
    for (unsigned wraps = 0; is_counting(device); wraps++) {
        const uint64_t cycles = cycles_a_count(device), to_wrap = counts_to_wrap(device);
        const uint64_t counts = (device->now - timer->counted_to) / cycles;
        if (counts < to_wrap || wraps == 2) { /* further wraps change nothing but the count */
            count(device, (uint32_t)(counts < to_wrap ? counts : counts % to_wrap));
            timer->counted_to += counts * cycles;
            return;
        }
        timer->counted_to += to_wrap * cycles;
        wrap(device);
    }
    timer->counted_to = device->now;
}

static uint64_t advance(struct device *device) {
    const struct timer *timer = device->state;
    const unsigned second_line = kind_of(device)->compare_interrupt;
    catch_up(device);
    const uint32_t raised = timer->words[DIER] & timer->words[SR];
    const uint32_t awaited =
        timer->words[DIER] & ~raised & ~(timer->words[CR1] & UDIS ? UPDATE : 0);
    device_interrupt(device, second_line ? raised & UPDATE : raised);
    if (second_line) {
        device_set_line(device, second_line, raised & ~UPDATE);
    }
    return awaited ? next_flag(device, awaited) : NEVER;
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct timer *timer = device->state;
    if (offset / 4 >= WORDS) {
        device_refuse(device, offset);
    }
    if (offset / 4 == SR) {
        polling_skip(device, timer->words[SR], next_flag(device, ~timer->words[SR]));
    }
    return timer->words[offset / 4];
}

static void check_channel(struct device *device, uint32_t value, unsigned channel) {
    if (value != 0 && channel >= kind_of(device)->channels) {
        machine_stop(device->machine, "%s has no channel %u", device->placement->name, channel + 1);
    }
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct timer *timer = device->state;
    const uint32_t word = offset / 4, events = UPDATE | channel_flags(device);
    if (word >= WORDS) {
        device_refuse(device, offset);
    }
    value = merged(timer->words[word], value, lanes);
    switch (word) {
    case CR1:
        device_refuse_bits(device, value, CENTRE_ALIGNED, "centre-aligned counting");
        device_refuse_bits(device, value, UIFREMAP, "copy of the update flag in its counter");
        if (value & DOWN && !kind_of(device)->counts_down) {
            machine_stop(device->machine, "%s cannot count down", device->placement->name);
        }
        timer->words[CR1] = value & 0x3FF;
        break;
    case CR2: /* what it signals to other devices, none of which can listen */
    case PSC:
        timer->words[word] = value & 0xFFFF;
        break;
    case SMCR:
        device_refuse_bits(device, value, 0x4007, "slave mode or external clock");
        timer->words[SMCR] = value & 0xFFFF;
        break;
    case DIER:
        device_refuse_bits(device, value, ~events,
                           "DMA, or any interrupt but to update or compare,");
        timer->words[DIER] = value;
        break;
    case SR:
        timer->words[SR] &= value;
        break;
    case EGR:
        device_refuse_bits(device, value, ~events,
                           "generation of any event but to update or compare");
        timer->words[SR] |= value & ~UPDATE;
        if (value & UPDATE) {
            timer->counted_to = device->now;
            restart(timer, !(timer->words[CR1] & URS));
        }
        break;
    case CNT:
    case ARR:
        timer->words[word] = value & highest(device);
        timer->top = timer->words[CR1] & ARPE ? timer->top : timer->words[ARR];
        break;
    case CCR1:
    case CCR2:
    case CCR3:
    case CCR4:
        check_channel(device, value, word - CCR1);
        timer->words[word] = value & highest(device);
        if (!(timer->words[CCMR1 + (word - CCR1) / 2] >> 8 * ((word - CCR1) % 2) & OCPE)) {
            timer->compares[word - CCR1] = timer->words[word];
        }
        break;
    case CCMR1:
    case CCMR2:
        check_channel(device, value, 2 * (word - CCMR1));
        device_refuse_bits(device, value, ~(OCPE | OCPE << 8),
                           "use for capture, PWM or other waves");
        timer->words[word] = value;
        break;
    case CCER: /* with BDTR, it switches outputs that never move */
        check_channel(device, value, 0);
        timer->words[CCER] = value;
        break;
    case BDTR:
        device_refuse_bits(device, value, 0x01001300, "break or lock");
        timer->words[BDTR] = value;
        break;
    default:
        device_refuse_bits(device, value, UINT32_MAX, "repetition, DMA or remapping");
    }
}

/* Firmware on embassy stamps its log with the count even before it has started the timer. */
static bool is_read_early(uint32_t offset) {
    return offset == 4 * CNT;
}

const struct device_type timer_type = {.state_bytes = sizeof(struct timer),
                                       .reset = reset,
                                       .read = read,
                                       .write = write,
                                       .advance = advance,
                                       .is_read_early = is_read_early};
