/* A port of sixteen pins, to which nothing is connected but the serial line, the button and the SPI
 * flash. The ports follow each other in a chip's description. */
#include "machine/polling.h"
#include "parts/button.h"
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
#define IS_WATCHED WORDS /* a word of the state after the registers, which no reset clears */

static const struct device *port_of(struct machine *machine, struct pin pin) {
    for (const struct device *device = device_of_type(machine, &gpio_type);
         device->placement->type == &gpio_type; device++) {
        if (((const struct port *)device->placement->parameters)->letter == pin.port) {
            return device;
        }
    }
    return NULL;
}

static enum mode mode_of(const uint32_t words[WORDS], unsigned pin) {
    return FIELD(words[MODER], 2 * pin, 2);
}

bool gpio_routes(struct machine *machine, struct pin pin, unsigned function) {
    const struct device *device = port_of(machine, pin);
    const struct port *port = device->placement->parameters;
    const uint32_t *words = device->state;
    const bool routes = mode_of(words, pin.number) == ALTERNATE &&
                        FIELD(words[AFRL + pin.number / 8], 4 * (pin.number % 8), 4) == function;
    if (routes && port->check_supply != NULL) {
        port->check_supply(machine);
    }
    return routes;
}

const struct pin *gpio_routed(struct machine *machine, const struct pin pins[], unsigned function) {
    while (pins->port != 0 && !gpio_routes(machine, *pins, function)) {
        pins++;
    }
    return pins->port != 0 ? pins : NULL;
}

void gpio_require_route(struct device *device, const struct pin pins[], unsigned function) {
    if (gpio_routed(device->machine, pins, function) == NULL) {
        machine_stop(
            device->machine,
            "P%c%u is not routed to %s (mode 2, alternate function %u), and no other pin is",
            pins->port, pins->number, device->placement->name, function);
    }
}

static uint32_t button_pin_on(const struct device *device) {
    return button_pin(device->machine,
                      ((const struct port *)device->placement->parameters)->letter);
}

static uint32_t pressed_on(const struct device *device) {
    return button_is_pressed(device->machine) ? button_pin_on(device) : 0;
}

static bool is_high(const uint32_t words[WORDS], unsigned pin, uint32_t pressed) {
    const enum mode mode = mode_of(words, pin);
    if (mode == OUTPUT && !(words[OTYPER] & words[ODR] & BIT(pin))) {
        return words[ODR] & BIT(pin);
    }
    return mode != ANALOG && (FIELD(words[PUPDR], 2 * pin, 2) == PULL_UP || pressed & BIT(pin));
}

bool gpio_is_high(struct machine *machine, struct pin pin) {
    const struct device *device = port_of(machine, pin);
    return device != NULL && is_high(device->state, pin.number, pressed_on(device));
}

bool gpio_watch(struct machine *machine, struct pin pin) {
    const struct device *device = port_of(machine, pin);
    if (device != NULL) {
        ((uint32_t *)device->state)[IS_WATCHED] = true;
    }
    return gpio_is_high(machine, pin);
}

bool gpio_drives_low(struct machine *machine, struct pin pin) {
    const uint32_t *words = port_of(machine, pin)->state;
    return mode_of(words, pin.number) == OUTPUT && !(words[ODR] & BIT(pin.number));
}

static void tell_the_wires(struct device *device) {
    if (((const uint32_t *)device->state)[IS_WATCHED]) {
        exti_follow_pins(device->machine);
    }
    if (device->machine->spi_flash != NULL) {
        spi_follow_pins(device->machine);
    }
}

static void reset(struct device *device, enum reset_cause cause) {
    const struct port *port = device->placement->parameters;
    uint32_t *words = device->state;
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = i == MODER     ? port->modes
                   : i == OSPEEDR ? port->speeds
                   : i == PUPDR   ? port->pulls
                                  : 0;
    }
    if (cause == RESET_OF_THE_DEVICE) {
        tell_the_wires(device);
    }
}

static uint32_t read_levels(struct device *device) {
    struct machine *machine = device->machine;
    const uint32_t pressed = pressed_on(device);
    uint32_t levels = 0;
    for (unsigned pin = 0; pin < 16; pin++) {
        levels |= (uint32_t)is_high(device->state, pin, pressed) << pin;
    }
    if (machine->meter.running != NULL &&
        !(machine->settings.button_change_count != 0 && button_pin_on(device))) {
        machine_remark(machine, "the firmware read GPIO pins, which are not connected: an input is "
                                "1 only if it is pulled up, or by a press of the button");
    }
    polling_skip(device, levels, NEVER);
    return levels;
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
    return offset / 4 == IDR ? read_levels(device) : words[offset / 4];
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
    tell_the_wires(device);
}

const struct device_type gpio_type = {
    .state_bytes = (WORDS + 1) * sizeof(uint32_t), .reset = reset, .read = read, .write = write};
