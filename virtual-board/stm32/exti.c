/* The controller of external interrupts, with the sixteen lines that come from pins. The others
 * come from what is not modelled. Its parameter is IMR at reset. */
#include "cortex_m4/core.h"
#include "machine/polling.h"
#include "stm32.h"

enum {
    IMR,
    EMR,
    RTSR,
    FTSR,
    SWIER,
    PR,
    WORDS
};
#define PIN_LINES 0xFFFFu

struct exti {
    uint32_t words[WORDS];
    uint32_t levels; /* of the lines that have a trigger */
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct exti *)device->state =
        (struct exti){.words[IMR] = *(const uint32_t *)device->placement->parameters};
}

static uint32_t levels_now(struct device *device) {
    const struct exti *exti = device->state;
    uint32_t levels = 0;
    for (uint32_t lines = exti->words[RTSR] | exti->words[FTSR]; lines != 0; lines &= lines - 1) {
        const uint8_t line = (uint8_t)__builtin_ctz(lines);
        const struct pin pin = {syscfg_port_of(device->machine, line), line};
        levels |= gpio_watch(device->machine, pin) ? BIT(line) : 0;
    }
    return levels;
}

static void trigger(struct device *device, uint32_t lines) {
    static const struct {
        uint16_t lines;
        uint8_t interrupt;
    } groups[] = {{1, 6}, {2, 7}, {4, 8}, {8, 9}, {0x10, 10}, {0x3E0, 23}, {0xFC00, 40}};
    struct machine *machine = device->machine;
    uint32_t *words = ((struct exti *)device->state)->words;
    words[PR] |= lines & words[IMR];
    machine->core->has_event |= (lines & words[EMR]) != 0;
    for (size_t i = 0; i < COUNT(groups); i++) {
        device_set_line(device, groups[i].interrupt, words[PR] & words[IMR] & groups[i].lines);
    }
}

void exti_follow_pins(struct machine *machine) {
    struct device *device = device_of_type(machine, &exti_type);
    struct exti *exti = device->state;
    const uint32_t levels = levels_now(device), changed = levels ^ exti->levels;
    exti->levels = levels;
    if (changed != 0) {
        trigger(device, changed & merged(exti->words[FTSR], exti->words[RTSR], levels));
    }
}

static uint32_t *register_at(struct device *device, uint32_t offset) {
    if (offset / 4 >= WORDS) {
        device_refuse(device, offset);
    }
    return &((struct exti *)device->state)->words[offset / 4];
}

static uint32_t read(struct device *device, uint32_t offset) {
    const uint32_t value = *register_at(device, offset);
    polling_skip(device, value, NEVER);
    return value;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct exti *exti = device->state;
    uint32_t *word = register_at(device, offset);
    const uint32_t raised = offset / 4 == SWIER ? value & ~*word : 0;
    if (offset / 4 == PR) {
        exti->words[PR] &= ~value;
        exti->words[SWIER] &= ~value;
    } else {
        device_refuse_bits(device, offset / 4 >= RTSR ? value : 0, ~PIN_LINES,
                           "use of a line that comes from no pin");
        *word = merged(*word, value, lanes);
    }
    exti->levels = levels_now(device);
    trigger(device, raised);
}

const struct device_type exti_type = {
    .state_bytes = sizeof(struct exti), .reset = reset, .read = read, .write = write};
