/* The board's user button, which pulls its pin up while it is pressed. */
#ifndef BUTTON_H
#define BUTTON_H

#include "machine/clock.h"

extern const struct device_type button_type;

/* Its parameters. */
struct button_wiring {
    char port;
    uint8_t pin;
    void (*follow)(struct machine *); /* called after each change */
};

/* The bit of its pin if it is wired to that port, or 0. */
uint32_t button_pin(struct machine *, char port);
bool button_is_pressed(struct machine *);

#endif
