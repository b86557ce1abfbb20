/* The STM32F4's devices, after ST's reference manual RM0090, and what they ask of each other. */
#ifndef STM32_H
#define STM32_H

#include "machine/clock.h"

extern const struct device_type rcc_type, power_type, flash_type, gpio_type, usart_type, timer_type,
    watchdog_type, rng_type, signature_type, debug_unit_type, fpu_interrupt_type;

/* rcc.c */
enum enable_register {
    RCC_AHB1ENR = 0x30,
    RCC_AHB2ENR = 0x34,
    RCC_APB1ENR = 0x40,
    RCC_APB2ENR = 0x44,
};
#define LSI_HERTZ 32000.0
unsigned rcc_bus_divider(struct device *);  /* from the core's clock to that device's APB */
double rcc_rng_megahertz(struct machine *); /* 0 while the PLL is off */
void rcc_check(struct machine *);           /* against the chip's limits */
void rcc_start_lsi(struct machine *);

/* power.c */
bool power_is_at_full_scale(struct machine *);

/* gpio.c. A port's facts are its struct port. */
struct port {
    char letter;
    uint32_t modes, speeds, pulls; /* at reset */
};
struct pin {
    char port; /* 0 ends a list */
    uint8_t number;
};
bool gpio_routes(struct machine *, struct pin, unsigned function);

/* usart.c, whose facts these are. */
struct usart_pins {
    uint8_t function;
    struct pin transmit[4], receive[4];
};

/* The facts of a timer are its highest count, and those of the debug unit its IDCODE. */

/* flash.c's facts are a list of these, and last one of 0 sectors for the mass erase. */
struct sectors {
    uint16_t count, kib;
    uint16_t erase_milliseconds[3]; /* by PSIZE */
};

#endif
