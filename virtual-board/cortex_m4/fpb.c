/* The flash patch and breakpoint unit, as a probe's six breakpoints. A reset leaves them. */
#include "debug.h"
#include "system.h"

enum {
    FP_CTRL = 0x0,
    FIRST_COMPARATOR = 0x8,
};
#define FOR_CODE 6
#define FOR_LITERALS 2
#define ENABLE BIT(0)
#define KEY BIT(1)
#define ADDRESS_BITS 0x1FFFFFFCu
#define FIRST_REPLACE 30 /* a bit for each halfword that breaks; with neither, it is a patch */

struct fpb {
    bool is_enabled;
    uint32_t comparators[FOR_CODE + FOR_LITERALS];
};

static void apply(struct device *device, bool is_set) {
    const struct fpb *fpb = device->state;
    for (unsigned i = 0; fpb->is_enabled && i < 2 * FOR_CODE; i++) {
        const uint32_t comparator = fpb->comparators[i / 2], half = i % 2;
        if (comparator & ENABLE && comparator & BIT(FIRST_REPLACE + half)) {
            debug_breakpoint(device->machine, (comparator & ADDRESS_BITS) + 2 * half, is_set);
        }
    }
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct fpb *fpb = device->state;
    const uint32_t number = (offset - FIRST_COMPARATOR) / 4;
    if (!system_is_probed(device->machine)) {
        machine_stop(device->machine, "the FPB is modelled only for a probe");
    }
    if (offset != FP_CTRL && number >= COUNT(fpb->comparators)) {
        device_refuse(device, offset);
    }
    return offset == FP_CTRL ? FOR_LITERALS << 8 | FOR_CODE << 4 | fpb->is_enabled
                             : fpb->comparators[number];
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct fpb *fpb = device->state;
    const uint32_t number = (offset - FIRST_COMPARATOR) / 4;
    value = merged(read(device, offset), value, lanes);
    if (offset != FP_CTRL && (value >> FIRST_REPLACE == 0 || number >= FOR_CODE)) {
        device_refuse_bits(device, value, ENABLE, "patching");
    }
    apply(device, false);
    if (offset != FP_CTRL) {
        fpb->comparators[number] = value;
    } else if (value & KEY) {
        fpb->is_enabled = value & ENABLE;
    }
    apply(device, true);
}

const struct device_type fpb_type = {
    .state_bytes = sizeof(struct fpb), .read = read, .write = write};
