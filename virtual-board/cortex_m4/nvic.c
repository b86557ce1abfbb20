/* The interrupt controller's registers. */
#include "core.h"
#include "system.h"

#define BANK_BYTES 0x80
enum bank {
    SET_ENABLE,
    CLEAR_ENABLE,
    SET_PENDING,
    CLEAR_PENDING,
    ACTIVE,
};
#define PRIORITIES 0x300
enum {
    ICTR = 4,
    ACTLR = 8
};

static uint32_t read(struct device *device, uint32_t offset) {
    const struct core *core = device->machine->core;
    const unsigned count = device->machine->chip->interrupts, bank = offset / BANK_BYTES;
    uint32_t value = 0;
    if (offset >= PRIORITIES) {
        for (unsigned i = 0, line = offset - PRIORITIES; i < 4 && line < count; i++, line++) {
            value |= (uint32_t)core->priorities[FIRST_INTERRUPT + line] << 8 * i;
        }
        return value;
    }
    if (bank > ACTIVE) {
        device_refuse(device, offset);
    }
    const uint64_t *set = bank <= CLEAR_ENABLE    ? core->enabled
                          : bank <= CLEAR_PENDING ? core->pending
                                                  : core->active;
    for (unsigned i = 0, line = 8 * (offset % BANK_BYTES); i < 32 && line < count; i++, line++) {
        value |= (uint32_t)is_in_set(set, FIRST_INTERRUPT + line) << i;
    }
    return value;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct machine *machine = device->machine;
    const unsigned count = machine->chip->interrupts, bank = offset / BANK_BYTES;
    if (offset >= PRIORITIES) {
        for (unsigned i = 0, line = offset - PRIORITIES; i < 4 && line < count; i++, line++) {
            if (lanes >> 8 * i & 1) {
                core_set_priority(machine, FIRST_INTERRUPT + line, (uint8_t)(value >> 8 * i));
            }
        }
        return;
    }
    if (bank > ACTIVE) {
        device_refuse(device, offset);
    }
    for (unsigned i = 0, line = 8 * (offset % BANK_BYTES); i < 32 && line < count; i++, line++) {
        if (value & BIT(i) && bank <= CLEAR_ENABLE) {
            put_in_set(machine->core->enabled, FIRST_INTERRUPT + line, bank == SET_ENABLE);
        } else if (value & BIT(i) && bank <= CLEAR_PENDING) {
            core_set_pending(machine, FIRST_INTERRUPT + line, bank == SET_PENDING);
        }
    }
    machine->next_event = 0;
}

static uint32_t read_trigger(struct device *device, uint32_t offset) {
    (void)device, (void)offset;
    return 0; /* it is for writing */
}

static void write_trigger(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    (void)offset, (void)lanes;
    if (FIELD(value, 0, 9) < device->machine->chip->interrupts) {
        core_set_pending(device->machine, FIRST_INTERRUPT + FIELD(value, 0, 9), true);
    }
}

static uint32_t read_implementation(struct device *device, uint32_t offset) {
    if (offset != ICTR && offset != ACTLR) {
        device_refuse(device, offset);
    }
    return offset == ICTR ? (device->machine->chip->interrupts - 1) / 32 : 0;
}

static void write_implementation(struct device *device, uint32_t offset, uint32_t value,
                                 uint32_t lanes) {
    (void)lanes;
    read_implementation(device, offset);
    device_refuse_bits(device, offset == ACTLR ? value : 0, UINT32_MAX,
                       "tuning of the pipeline (ACTLR)");
}

const struct device_type nvic_type = {.read = read, .write = write};
const struct device_type software_trigger_type = {.read = read_trigger, .write = write_trigger};
const struct device_type implementation_type = {.read = read_implementation,
                                                .write = write_implementation};
