/* A device is a block of registers on the bus. Its file holds its state and its behaviour, and a
 * chip's description says where each one lies. An instruction that uses a device is always a block
 * of its own, so it sees every interrupt that came before, and what it changes holds at once. */
#ifndef DEVICE_H
#define DEVICE_H

#include "base/bits.h"

struct machine;
struct device;

enum reset_cause {
    RESET_POWER_ON,
    RESET_PIN, /* by a debugger */
    RESET_SOFTWARE,
    RESET_WATCHDOG,
    RESET_FOR_OPTIONS,
    RESET_OF_THE_DEVICE, /* alone, by the clock controller */
};

/* Offsets are those of words. A function that a device has no use for is NULL. */
struct device_type {
    size_t state_bytes; /* zero before the first reset; `reset` has to set them after that */
    void (*reset)(struct device *, enum reset_cause);
    uint32_t (*read)(struct device *, uint32_t offset);
    /* `lanes` has the bits of the bytes that are written. The other bits of `value` are 0. */
    void (*write)(struct device *, uint32_t offset, uint32_t value, uint32_t lanes);
    /* Brings the state up to the cycle `device->now`, and sets its interrupt line. Returns the next
     * cycle at which it will act by itself, or NEVER. It is also called before and after each
     * access and each change of the clocks. */
    uint64_t (*advance)(struct device *);
    /* Whether that register may be read without the clock, which gives 0. */
    bool (*is_read_early)(uint32_t offset);
    /* For the flash's controller alone: a store of 1, 2 or 4 bytes at that offset in the flash. */
    void (*program)(struct device *, uint32_t offset, uint32_t value, unsigned bytes);
};

/* A line of a chip's description. */
struct placement {
    const char *name;
    uint32_t base, bytes;
    const struct device_type *type; /* NULL: the chip has it, and the model does not */
    const void *parameters;         /* whatever else its type needs to know */
    uint8_t interrupt;              /* its line in the NVIC */
    struct gate {
        uint8_t enable_register, bit; /* in the clock controller; register 0 if always clocked */
    } gate;
};

/* One that has no interrupt, no clock gate and no parameters. */
#define PLACED(label, address, size, model)                                                        \
    { .name = label, .base = address, .bytes = size, .type = model }

struct device {
    struct machine *machine;
    const struct placement *placement;
    void *state;
    uint64_t now, due;
    bool is_clocked; /* kept by the clock controller; an access without it stops the run */
};

void devices_place(struct machine *, const struct placement *, size_t count);
struct device *device_at(struct machine *, uint32_t address);    /* or NULL */
struct device *device_named(struct machine *, const char *name); /* likewise */

/* The first on the bus that has this type. There must be one. */
struct device *device_of_type(struct machine *, const struct device_type *);

void device_reset(struct device *, enum reset_cause);

/* Calls `advance` for the present cycle. */
void device_advance(struct device *);
void devices_advance(struct machine *);
void devices_advance_at_an_event(struct machine *); /* but for those at rest without a clock */
uint64_t devices_due(const struct machine *);       /* the soonest */

/* The level of its line into the NVIC, or of one of several. */
void device_interrupt(struct device *, bool is_raised);
void device_set_line(struct device *, unsigned interrupt, bool is_raised);

/* Both stop the run. The second does so only if `value` has one of the bits of `feature`. */
_Noreturn void device_refuse(struct device *, uint32_t offset);
void device_refuse_bits(struct device *, uint32_t value, uint32_t bits, const char *feature);

#endif
