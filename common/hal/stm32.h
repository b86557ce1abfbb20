/* What the hardware layers of STM32 chips share. */
#ifndef HAL_STM32_H
#define HAL_STM32_H

#include "cortex-m4/cortex_m4.h"

#define PULL_UP 1
#define ALTERNATE_MODE 2

/* A peripheral answers only a few cycles after its clock starts. Reading back waits for that. */
static inline void enable_clock(volatile uint32_t *enables, unsigned bit) {
    *enables |= BIT(bit);
    (void)*enables;
}

static inline void start_oscillator(volatile uint32_t *control, uint32_t on, uint32_t ready) {
    *control |= on;
    while (!(*control & ready)) {
    }
}

static inline void switch_clock(volatile uint32_t *configuration, uint32_t source) {
    *configuration = (*configuration & ~UINT32_C(3)) | source;
    while ((*configuration >> 2 & 3) != source) {
    }
}

/* In registers that have `width` bits for each pin. */
static inline void set_pin(volatile uint32_t *fields, unsigned width, unsigned pin,
                           uint32_t value) {
    const unsigned shift = pin * width % 32;
    fields += pin * width / 32;
    *fields = (*fields & ~((BIT(width) - 1) << shift)) | value << shift;
}

/* Gives a pin of the port at that address to a peripheral, and pulls it up. */
static inline void route_pin(uintptr_t port, unsigned pin, uint32_t function) {
    set_pin(&REGISTER(port + 0x0C), 2, pin, PULL_UP);
    set_pin(&REGISTER(port + 0x20), 4, pin, function);
    set_pin(&REGISTER(port), 2, pin, ALTERNATE_MODE);
}

#endif
