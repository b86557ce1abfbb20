/* The trace port's settings. The ITM's output is shown whatever they are, as by a viewer that has
 * been given the same. A reset leaves them. */
#include "system.h"

static const struct {
    uint32_t offset, at_reset, writable;
} settings[] = {
    {0x000, 0xB, 0},       /* SSPSR */
    {0x004, 0x1, 0xF},     /* CSPSR */
    {0x010, 0x0, 0x1FFF},  /* ACPR */
    {0x0F0, 0x1, 0x3},     /* SPPR */
    {0x300, 0x8, 0},       /* FFSR */
    {0x304, 0x102, 0x002}, /* FFCR */
};

static size_t setting_at(struct device *device, uint32_t offset) {
    for (size_t i = 0; i < COUNT(settings); i++) {
        if (settings[i].offset == offset) {
            return i;
        }
    }
    device_refuse(device, offset);
}

/* The state has the bits that differ from those at reset. */
static uint32_t read(struct device *device, uint32_t offset) {
    const size_t i = setting_at(device, offset);
    return ((uint32_t *)device->state)[i] ^ settings[i].at_reset;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    const size_t i = setting_at(device, offset);
    uint32_t *changed = (uint32_t *)device->state + i;
    *changed = merged(*changed, value ^ settings[i].at_reset, lanes & settings[i].writable);
}

const struct device_type tpiu_type = {
    .state_bytes = COUNT(settings) * sizeof(uint32_t), .read = read, .write = write};
