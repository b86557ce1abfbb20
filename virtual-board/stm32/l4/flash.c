/* Of the flash interface, only the access control. */
#include "l4.h"

#define PRFTEN BIT(8)
#define ICEN BIT(9)
#define DCEN BIT(10)
#define POWER_DOWN (BIT(13) | BIT(14))

struct flash {
    uint32_t access_control;
    uint64_t waits_count_at;
};

static void set(struct device *device, uint32_t value) {
    *(struct flash *)device->state =
        (struct flash){value, FIELD(value, 0, 4) ? device->now + CYCLES_OF_A_SETTING : NEVER};
    clock_set_flash(device->machine, (struct flash_setting){FIELD(value, 0, 4), value & PRFTEN,
                                                            value & ICEN, value & DCEN});
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    set(device, ICEN | DCEN);
}

static uint32_t read(struct device *device, uint32_t offset) {
    device_refuse_bits(device, offset, UINT32_MAX, "erasing and programming");
    return ((struct flash *)device->state)->access_control;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    value = merged(read(device, offset), value, lanes & 0x7F0F);
    device_refuse_bits(device, value, POWER_DOWN, "power-down mode");
    set(device, value);
    rcc_check(device->machine);
}

/* The model of the wait states is the STM32F407's. */
static uint64_t advance(struct device *device) {
    struct flash *flash = device->state;
    if (device->now >= flash->waits_count_at) {
        machine_remark(device->machine, "timing with wait states is not validated on this chip");
        flash->waits_count_at = NEVER;
    }
    return flash->waits_count_at;
}

static void program(struct device *device, uint32_t offset, uint32_t value, unsigned bytes) {
    (void)value, (void)bytes;
    machine_stop(device->machine, "write to flash at 0x%08X, whose programming is not modelled",
                 device->machine->flash->base + offset);
}

const struct device_type l4_flash_type = {.state_bytes = sizeof(struct flash),
                                          .reset = reset,
                                          .read = read,
                                          .write = write,
                                          .advance = advance,
                                          .program = program};
