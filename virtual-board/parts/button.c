/* It does not bounce, and no reset of the chip moves it. */
#include "button.h"

#include <ctype.h>
#include <unistd.h>

#define USUAL_MILLISECONDS 100 /* as in mupq/virtual/presses.py */
#define MOST_MILLISECONDS 3600000
#define SECONDS_BETWEEN_PRESSES 0.1
#define SECONDS_BETWEEN_LOOKS 0.01
#define MOST_BYTES_A_LOOK 64

struct button {
    size_t changes;              /* so far: it is pressed after an odd number */
    double release_at, look_at;  /* on a desk, in seconds */
    uint32_t milliseconds;       /* what the line that is being read has said so far */
    bool has_number, is_garbled; /* likewise */
};

uint32_t button_pin(struct machine *machine, char port) {
    const struct button_wiring *wiring =
        device_of_type(machine, &button_type)->placement->parameters;
    return wiring->port == port ? BIT(wiring->pin) : 0;
}

bool button_is_pressed(struct machine *machine) {
    return ((struct button *)device_of_type(machine, &button_type)->state)->changes % 2;
}

static void change(struct device *device) {
    ((struct button *)device->state)->changes++;
    ((const struct button_wiring *)device->placement->parameters)->follow(device->machine);
}

/* For how many milliseconds the next whole line in the pipe asks, or 0. */
static uint32_t next_press(struct machine *machine, struct button *button) {
    uint8_t byte = 0;
    for (unsigned count = 0; byte != '\n'; count++) {
        if (count == MOST_BYTES_A_LOOK || read(machine->settings.button_pipe, &byte, 1) != 1) {
            return 0;
        }
        if (isdigit(byte) && button->milliseconds <= MOST_MILLISECONDS) {
            button->milliseconds = 10 * button->milliseconds + (byte - '0');
            button->has_number = true;
        } else if (byte != '\n' && byte != '\r') {
            button->is_garbled = true;
        }
    }
    uint32_t asked = button->has_number ? button->milliseconds : USUAL_MILLISECONDS;
    if (button->is_garbled || asked == 0 || asked > MOST_MILLISECONDS) {
        machine_tell(machine, "the button takes an empty line, or one with 1 to %d milliseconds",
                     MOST_MILLISECONDS);
        asked = 0;
    }
    *button = (struct button){.changes = button->changes, .look_at = button->look_at};
    return asked;
}

/* A desk has an event every few milliseconds, so this asks for none. */
static void follow_the_pipe(struct device *device, double seconds) {
    struct button *button = device->state;
    if (button->changes % 2 == 1 && seconds >= button->release_at) {
        button->look_at = seconds + SECONDS_BETWEEN_PRESSES;
        change(device);
    } else if (button->changes % 2 == 0 && seconds >= button->look_at) {
        button->look_at = seconds + SECONDS_BETWEEN_LOOKS;
        const uint32_t milliseconds = next_press(device->machine, button);
        if (milliseconds != 0) {
            button->release_at = seconds + 1e-3 * milliseconds;
            change(device);
        }
    }
}

static uint64_t advance(struct device *device) {
    const struct settings *settings = &device->machine->settings;
    const struct button *button = device->state;
    if (settings->is_on_a_desk) {
        follow_the_pipe(device, clock_seconds_at(device->machine, device->now));
    }
    while (button->changes < settings->button_change_count) {
        const double left = settings->button_changes[button->changes] -
                            clock_seconds_at(device->machine, device->now);
        if (left > 0) {
            return device->now + clock_cycles_in(device->machine, left);
        }
        change(device);
    }
    return NEVER;
}

const struct device_type button_type = {.state_bytes = sizeof(struct button), .advance = advance};
