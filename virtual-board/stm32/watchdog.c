/* The independent watchdog, on an LSI of exactly its typical frequency. */
#include "stm32.h"

enum {
    KR = 0x0,
    PR = 0x4,
    RLR = 0x8,
    SR = 0xC,
    WINR = 0x10
};
#define KEY_RELOAD 0xAAAA
#define KEY_UNLOCK 0x5555
#define KEY_START 0xCCCC
#define HIGHEST 0xFFFu
#define HIGHEST_PRESCALER 6

struct watchdog {
    uint32_t prescaler, reload, window;
    bool is_running, is_unlocked;
    double counts_left, counted_to; /* the second in seconds */
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct watchdog *)device->state =
        (struct watchdog){.reload = HIGHEST, .window = HIGHEST, .counts_left = HIGHEST + 1};
}

static uint64_t advance(struct device *device) {
    struct watchdog *dog = device->state;
    const double seconds = clock_seconds_at(device->machine, device->now);
    if (!dog->is_running || debug_unit_freezes(device)) {
        dog->counted_to = seconds;
        return NEVER;
    }
    const double hertz = LSI_HERTZ / (4 << sooner(dog->prescaler, HIGHEST_PRESCALER));
    dog->counts_left -= (seconds - dog->counted_to) * hertz;
    dog->counted_to = seconds;
    if (dog->counts_left <= 0) {
        machine_request_reset(device->machine, RESET_WATCHDOG);
    }
    return device->now + clock_cycles_in(device->machine, dog->counts_left / hertz);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct watchdog *dog = device->state;
    if (offset > (*(const bool *)device->placement->parameters ? WINR : SR)) {
        device_refuse(device, offset);
    }
    return offset == PR     ? dog->prescaler
           : offset == RLR  ? dog->reload
           : offset == WINR ? dog->window
                            : 0; /* no update is late */
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct watchdog *dog = device->state;
    value = merged(read(device, offset), value, lanes & 0xFFFF);
    if (offset == KR) {
        if (value == KEY_RELOAD && dog->is_running && dog->counts_left > dog->window + 1) {
            machine_request_reset(device->machine, RESET_WATCHDOG);
        }
        dog->is_unlocked = value == KEY_UNLOCK;
        dog->counts_left = value == KEY_RELOAD ? dog->reload + 1 : dog->counts_left;
        if (value == KEY_START && !dog->is_running) {
            dog->is_running = true;
            rcc_start_lsi(device->machine);
        }
    } else if (offset == PR && dog->is_unlocked) {
        dog->prescaler = value & 7;
    } else if (offset == RLR && dog->is_unlocked) {
        dog->reload = value & HIGHEST;
    } else if (offset == WINR && dog->is_unlocked) {
        dog->window = value & HIGHEST;
        dog->counts_left = dog->reload + 1;
    }
}

const struct device_type watchdog_type = {.state_bytes = sizeof(struct watchdog),
                                          .reset = reset,
                                          .read = read,
                                          .write = write,
                                          .advance = advance};
