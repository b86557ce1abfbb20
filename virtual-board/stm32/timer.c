/* A general-purpose timer, as a counter with its update event. Its channels stay as at reset. */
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
    WORDS = 21
};
#define CEN BIT(0)
#define UDIS BIT(1)
#define URS BIT(2)
#define OPM BIT(3)
#define DOWN BIT(4)
#define CENTRE_ALIGNED (BIT(5) | BIT(6))
#define ARPE BIT(7)
#define UIFREMAP BIT(11)    /* the STM32L4's */
#define UPDATE BIT(0)       /* in DIER, SR and EGR */
#define COMPARE_FLAGS 0x1Eu /* all four channels compare with 0 */

struct timer {
    uint32_t words[WORDS];
    uint32_t prescaler, top; /* in force: PSC and ARR wait for an update */
    uint64_t counted_to;     /* the cycle of the latest count */
};

static uint32_t highest(const struct device *device) {
    return *(const uint32_t *)device->placement->parameters;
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

static uint64_t next_wrap(struct device *device) {
    const struct timer *timer = device->state;
    const uint32_t count = timer->words[CNT];
    if (!is_counting(device)) {
        return NEVER;
    }
    /* A count beyond the top goes on to the highest, and round to the top. */
    const uint64_t counts =
        timer->words[CR1] & DOWN ? count : (timer->top - count) & highest(device);
    return timer->counted_to + (counts + 1) * cycles_a_count(device);
}

static void restart(struct timer *timer, bool flags) {
    if (!(timer->words[CR1] & UDIS)) {
        timer->prescaler = timer->words[PSC];
        timer->top = timer->words[ARR];
        timer->words[SR] |= flags ? UPDATE : 0;
        timer->words[CR1] &= timer->words[CR1] & OPM ? ~CEN : UINT32_MAX;
    }
    timer->words[CNT] = timer->words[CR1] & DOWN ? timer->top : 0;
}

static uint64_t advance(struct device *device) {
    struct timer *timer = device->state;
    if (device->now >= next_wrap(device)) {
        timer->counted_to = next_wrap(device);
        timer->words[SR] |= COMPARE_FLAGS;
        restart(timer, true);
    }
    if (is_counting(device)) { /* any further wraps change nothing but the count */
        const uint64_t counts = (device->now - timer->counted_to) / cycles_a_count(device);
        const uint32_t moved =
            (uint32_t)(device->now < next_wrap(device) ? counts
                                                       : counts % (timer->top + UINT64_C(1)));
        timer->words[CNT] =
            (timer->words[CNT] + (timer->words[CR1] & DOWN ? -moved : moved)) & highest(device);
        timer->counted_to += counts * cycles_a_count(device);
    } else {
        timer->counted_to = device->now;
    }
    const bool interrupts = timer->words[DIER] & UPDATE, has_flag = timer->words[SR] & UPDATE;
    device_interrupt(device, interrupts && has_flag);
    return interrupts && !has_flag && !(timer->words[CR1] & UDIS) ? next_wrap(device) : NEVER;
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct timer *timer = device->state;
    if (offset / 4 >= WORDS) {
        device_refuse(device, offset);
    }
    if (offset / 4 == SR) {
        polling_skip(device, timer->words[SR], next_wrap(device));
    }
    return timer->words[offset / 4];
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct timer *timer = device->state;
    const uint32_t word = offset / 4;
    if (word >= WORDS) {
        device_refuse(device, offset);
    }
    value = merged(timer->words[word], value, lanes);
    switch (word) {
    case CR1:
        device_refuse_bits(device, value, CENTRE_ALIGNED, "centre-aligned counting");
        device_refuse_bits(device, value, UIFREMAP, "copy of the update flag in its counter");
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
        device_refuse_bits(device, value, ~UPDATE, "DMA, or any interrupt but the update's,");
        timer->words[DIER] = value;
        break;
    case SR:
        timer->words[SR] &= value;
        break;
    case EGR:
        device_refuse_bits(device, value, ~UPDATE, "generation of any event but the update");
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
    default:
        device_refuse_bits(device, value, UINT32_MAX, "use for capture, compare or PWM");
    }
}

const struct device_type timer_type = {.state_bytes = sizeof(struct timer),
                                       .reset = reset,
                                       .read = read,
                                       .write = write,
                                       .advance = advance};
