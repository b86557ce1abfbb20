/* The system configuration controller, which says from which port each line of the EXTI comes. */
#include "stm32.h"

enum {
    MEMRMP = 0,
    EXTICR = 8,
    EXTICR_WORDS = 4
};

char syscfg_port_of(struct machine *machine, unsigned line) {
    const uint32_t *choices = device_of_type(machine, &syscfg_type)->state;
    return (char)('A' + FIELD(choices[line / 4], 4 * (line % 4), 4));
}

static void reset(struct device *device, enum reset_cause cause) {
    for (unsigned i = 0; i < EXTICR_WORDS; i++) {
        ((uint32_t *)device->state)[i] = 0;
    }
    if (cause == RESET_OF_THE_DEVICE) {
        exti_follow_pins(device->machine);
    }
}

static uint32_t *choices_at(struct device *device, uint32_t offset) {
    if (offset - EXTICR >= 4 * EXTICR_WORDS) {
        device_refuse(device, offset);
    }
    return (uint32_t *)device->state + (offset - EXTICR) / 4;
}

static uint32_t read(struct device *device, uint32_t offset) {
    return offset == MEMRMP ? 0 : *choices_at(device, offset);
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    if (offset == MEMRMP) {
        device_refuse_bits(device, value, UINT32_MAX, "remapping of the memory");
        return;
    }
    uint32_t *choices = choices_at(device, offset);
    *choices = merged(*choices, value, lanes & 0xFFFF);
    exti_follow_pins(device->machine);
}

const struct device_type syscfg_type = {
    .state_bytes = EXTICR_WORDS * sizeof(uint32_t), .reset = reset, .read = read, .write = write};
