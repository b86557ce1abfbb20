/* What says which chip this is: the unique ID, the size of the flash, and the debug unit. */
#include "stm32.h"

enum {
    IDCODE = 0,
    APB1_FREEZES = 8,
    DEBUG_WORDS = 5
};

/* The seed makes each board another. */
static uint32_t read_unique_id(struct device *device, uint32_t offset) {
    return seeded_word(~device->machine->settings.seed, offset);
}

/* In KiB. One family has it in the upper half of its word, and the other in the lower. */
static uint32_t read_flash_size(struct device *device, uint32_t offset) {
    (void)offset;
    return device->machine->flash->bytes / 1024 * 0x10001;
}

/* A device on APB1 has the bit of its slot. One on APB2 has that of its clock, in the last word. */
bool debug_unit_freezes(struct device *device) {
    if (device->machine->core_state != CORE_HALTED) {
        return false;
    }
    const struct device *unit = device_of_type(device->machine, &debug_unit_type);
    const uint32_t *words = unit->state, slot = (device->placement->base - APB1) / SLOT;
    return slot < 32 ? words[APB1_FREEZES / 4] & BIT(slot)
                     : words[unit->placement->bytes / 4 - 1] & BIT(device->placement->gate.bit);
}

static uint32_t read_debug(struct device *device, uint32_t offset) {
    return offset == IDCODE ? *(const uint32_t *)device->placement->parameters
                            : ((uint32_t *)device->state)[offset / 4];
}

static void write_debug(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    devices_advance(device->machine);
    ((uint32_t *)device->state)[offset / 4] = merged(read_debug(device, offset), value, lanes);
}

const struct device_type unique_id_type = {.read = read_unique_id};
const struct device_type flash_size_type = {.read = read_flash_size};
const struct device_type debug_unit_type = {
    .state_bytes = DEBUG_WORDS * sizeof(uint32_t), .read = read_debug, .write = write_debug};
