/* The ROM table, and the registers at the end of each debug unit that say which it is. The numbers
 * are those of the Cortex-M4's Technical Reference Manual. */
#include "system.h"

enum {
    DEVTYPE = 0xFCC,
    PID4 = 0xFD0,
    PID5 = 0xFD4,
    PID0 = 0xFE0,
    CID0 = 0xFF0,
};
#define ARM_CONTINUATION 4
#define PREAMBLE 0xB105000Du
#define ROM_TABLE 0xE00FF000u
#define IS_PRESENT 3

static uint32_t read_identity(struct device *device, uint32_t offset) {
    const struct identity *identity = device->placement->parameters;
    offset += device->placement->base % 0x1000;
    const unsigned shift = 8 * (offset / 4 % 4);
    return offset >= CID0      ? FIELD(PREAMBLE | identity->class << 12, shift, 8)
           : offset >= PID0    ? FIELD(identity->peripheral, shift, 8)
           : offset == PID4    ? ARM_CONTINUATION
           : offset == PID5    ? identity->mark
           : offset == DEVTYPE ? identity->kind
                               : 0;
}

static uint32_t read_table(struct device *device, uint32_t offset) {
    static const uint32_t units[] = {0xE000E000, 0xE0001000, 0xE0002000, 0xE0000000, 0xE0040000};
    (void)device;
    return offset / 4 < COUNT(units) ? (units[offset / 4] - ROM_TABLE) | IS_PRESENT : 0;
}

const struct device_type identity_type = {.read = read_identity};
const struct device_type rom_table_type = {.read = read_table};
