/* A port of sixteen pins, to which nothing is connected but the serial line. */
#include "stm32.h"

enum {
    MODER,
    OTYPER,
    OSPEEDR,
    PUPDR,
    IDR,
    ODR,
    BSRR,
    LCKR,
    AFRL,
    AFRH,
    BRR,
    WORDS
};
enum mode {
    INPUT,
    OUTPUT,
    ALTERNATE,
    ANALOG
};
#define PULL_UP 1

bool gpio_routes(struct machine *machine, struct pin pin, unsigned function) {
    for (const struct device *device = machine->devices;
         device < machine->devices + machine->device_count; device++) {
        const struct port *port = device->placement->parameters;
        if (device->placement->type == &gpio_type && port->letter == pin.port) {
            const uint32_t *words = device->state;
            const bool routes =
                FIELD(words[MODER], 2 * pin.number, 2) == ALTERNATE &&
                FIELD(words[AFRL + pin.number / 8], 4 * (pin.number % 8), 4) == function;
            if (routes && port->check_supply != NULL) {
                port->check_supply(machine);
            }
            return routes;
        }
    }
    return false;
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    const struct port *port = device->placement->parameters;
    uint32_t *words = device->state;
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = i == MODER     ? port->modes
                   : i == OSPEEDR ? port->speeds
                   : i == PUPDR   ? port->pulls
                                  : 0;
    }
}

static uint32_t levels(const uint32_t words[WORDS]) {
    uint32_t high = 0;
    for (unsigned pin = 0; pin < 16; pin++) {
        const uint32_t mode = FIELD(words[MODER], 2 * pin, 2);
        const bool is_driven = mode == OUTPUT && !(words[OTYPER] & words[ODR] & BIT(pin));
        const bool is_pulled_up = mode != ANALOG && FIELD(words[PUPDR], 2 * pin, 2) == PULL_UP;
        high |= is_driven ? words[ODR] & BIT(pin) : (uint32_t)is_pulled_up << pin;
    }
    return high;
}

static bool has_register(const struct device *device, uint32_t word) {
    const struct port *port = device->placement->parameters;
    return word < BRR || (word == BRR && port->has_reset_register);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const uint32_t *words = device->state;
    if (!has_register(device, offset / 4)) {
        device_refuse(device, offset);
    }
    if (offset / 4 == IDR && device->machine->meter.running != NULL) {
        machine_remark(device->machine, "the firmware read GPIO pins, which are not connected: an "
                                        "input is 1 only if it is pulled up");
    }
    return offset / 4 == IDR ? levels(words) : words[offset / 4];
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    uint32_t *words = device->state;
    const uint32_t word = offset / 4;
    if (word == LCKR || !has_register(device, word)) {
        device_refuse(device, offset);
    }
    if (word == BSRR) {
        words[ODR] = (words[ODR] & ~(value >> 16)) | (value & 0xFFFF);
    } else if (word == BRR) {
        words[ODR] &= ~value;
    } else if (word != IDR) {
        words[word] =
            merged(words[word], value, word == ODR || word == OTYPER ? lanes & 0xFFFF : lanes);
    }
}

const struct device_type gpio_type = {
    .state_bytes = WORDS * sizeof(uint32_t), .reset = reset, .read = read, .write = write};
