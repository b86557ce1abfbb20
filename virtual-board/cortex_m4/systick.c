/* SysTick. It counts down, raises its exception as it reaches 0, and reloads on the tick after. */
#include "core.h"
#include "machine/polling.h"
#include "system.h"

enum {
    CSR = 0x0,
    RVR = 0x4,
    CVR = 0x8,
};
#define ENABLE BIT(0)
#define TICKINT BIT(1)
#define CORE_CLOCK BIT(2)
#define COUNTFLAG BIT(16)
#define COUNTER_BITS 0xFFFFFFu
#define EXTERNAL_DIVIDER 8      /* ST's other clock is the core's over this */
#define CALIBRATION 0x4000493Eu /* 18,750 ticks, marked as inexact */

struct systick {
    uint32_t control, reload, count;
    uint64_t counted_to;
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct systick *)device->state = (struct systick){.counted_to = device->now};
}

static uint64_t cycles_a_tick(const struct systick *timer) {
    return timer->control & CORE_CLOCK ? 1 : EXTERNAL_DIVIDER;
}

static uint64_t ticks_to_zero(const struct systick *timer) {
    return timer->count ? timer->count : timer->reload ? timer->reload + 1 : NEVER;
}

static uint64_t next_zero(const struct systick *timer) {
    const bool gets_there = timer->control & ENABLE && ticks_to_zero(timer) != NEVER;
    return gets_there ? timer->counted_to + ticks_to_zero(timer) * cycles_a_tick(timer) : NEVER;
}

static uint64_t advance(struct device *device) {
    struct systick *timer = device->state;
    if (next_zero(timer) == NEVER || device->machine->core_state == CORE_HALTED) {
        timer->counted_to = device->now;
        return NEVER;
    }
    const uint64_t ticks = (device->now - timer->counted_to) / cycles_a_tick(timer);
    const uint64_t to_zero = ticks_to_zero(timer), period = timer->reload + UINT64_C(1);
    timer->counted_to += ticks * cycles_a_tick(timer);
    if (ticks >= to_zero) {
        timer->count = (uint32_t)((period - (ticks - to_zero) % period) % period);
        timer->control |= COUNTFLAG;
        if (timer->control & TICKINT) {
            core_set_pending(device->machine, SYSTICK, true);
        }
    } else if (ticks > 0) {
        timer->count = (uint32_t)(to_zero - ticks);
    }
    return timer->control & TICKINT && !is_in_set(device->machine->core->pending, SYSTICK)
               ? next_zero(timer)
               : NEVER;
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct systick *timer = device->state;
    const uint32_t control = timer->control;
    if (offset != CSR) {
        return offset == RVR ? timer->reload : offset == CVR ? timer->count : CALIBRATION;
    }
    polling_skip(device, control, control & COUNTFLAG ? 0 : next_zero(timer));
    timer->control &= ~COUNTFLAG;
    return control;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct systick *timer = device->state;
    if (offset == CSR) {
        timer->control = merged(timer->control, value, lanes & (ENABLE | TICKINT | CORE_CLOCK));
    } else if (offset == RVR) {
        timer->reload = merged(timer->reload, value, lanes & COUNTER_BITS);
    } else if (offset == CVR) {
        timer->count = 0;
        timer->control &= ~COUNTFLAG;
    }
}

const struct device_type systick_type = {.state_bytes = sizeof(struct systick),
                                         .reset = reset,
                                         .read = read,
                                         .write = write,
                                         .advance = advance};
