/* What says which chip this is: the unique ID, the size of the flash, and the debug unit. */
#include "stm32.h"

enum {
    UNIQUE_ID_BYTES = 12,
    FLASH_SIZE = 0x10, /* in its upper half */
    IDCODE = 0,
    DEBUG_WORDS = 4
};

/* The seed makes each board another. */
static uint32_t read_signature(struct device *device, uint32_t offset) {
    if (offset == FLASH_SIZE) {
        return device->machine->flash->bytes / 1024 << 16 | 0xFFFF;
    }
    if (offset >= UNIQUE_ID_BYTES) {
        device_refuse(device, offset);
    }
    return seeded_word(~device->machine->settings.seed, offset);
}

/* The rest says what goes on while a debugger halts the core. Here nothing does. */
static uint32_t read_debug(struct device *device, uint32_t offset) {
    return offset == IDCODE ? *(const uint32_t *)device->placement->facts
                            : ((uint32_t *)device->state)[offset / 4];
}

static void write_debug(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    ((uint32_t *)device->state)[offset / 4] = merged(read_debug(device, offset), value, lanes);
}

const struct device_type signature_type = {.read = read_signature};
const struct device_type debug_unit_type = {
    .state_bytes = DEBUG_WORDS * sizeof(uint32_t), .read = read_debug, .write = write_debug};
