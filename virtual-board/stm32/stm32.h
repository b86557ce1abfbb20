/* The devices that the STM32F4 and the STM32L4 have in common, after ST's reference manuals RM0090
 * and RM0432, and what they ask of each other. */
#ifndef STM32_H
#define STM32_H

#include "machine/clock.h"

extern const struct device_type rcc_type, gpio_type, timer_type, watchdog_type, rng_type,
    unique_id_type, flash_size_type, debug_unit_type, fpu_interrupt_type, syscfg_type, exti_type,
    spi_type;

#define APB1 0x40000000
#define SLOT 0x400 /* the room that most devices take */
#define ABSENT(name, base) PLACED(name, base, SLOT, NULL)

/* Of the flash's access control. One that is held for less is a step on the way to another. */
#define CYCLES_OF_A_SETTING 10000

/* rcc.c, whose parameters are in rcc.h. */
#define LSI_HERTZ 32000.0
unsigned rcc_bus_divider(struct device *);  /* from the core's clock to that device's APB */
double rcc_serial_divider(struct device *); /* and to the clock that a USART divides */
double rcc_rng_megahertz(struct machine *); /* which stops the run if there is no such clock */
void rcc_check(struct machine *);           /* against the chip's limits */
void rcc_start_lsi(struct machine *);

/* signature.c: whether a timer or a watchdog stands still now, with a halted core. */
bool debug_unit_freezes(struct device *);

/* gpio.c. A port's parameters are its struct port. */
struct port {
    char letter;
    uint32_t modes, speeds, pulls; /* at reset */
    bool has_reset_register;
    void (*check_supply)(struct machine *); /* if its pins have one of their own */
};
struct pin {
    char port; /* 0 ends a list */
    uint8_t number;
};
bool gpio_routes(struct machine *, struct pin, unsigned function);
bool gpio_is_high(struct machine *, struct pin);
bool gpio_watch(struct machine *,
                struct pin); /* the same, and has its port tell the EXTI from now */
bool gpio_drives_low(struct machine *, struct pin);

/* The first of a list that is routed, or NULL. Without one, the second stops the run. */
const struct pin *gpio_routed(struct machine *, const struct pin[], unsigned function);
void gpio_require_route(struct device *, const struct pin[], unsigned function);

/* For whatever may have changed the level of a pin. The second needs an SPI flash. */
void exti_follow_pins(struct machine *);
void spi_follow_pins(struct machine *);

char syscfg_port_of(struct machine *, unsigned line);

/* The parameters of a USART. */
struct usart_pins {
    uint8_t function;
    struct pin transmit[5], receive[5];
};

/* The parameters of an SPI. */
struct spi_pins {
    uint8_t function;
    struct pin clock[5], input[4], output[4];
};

/* The parameters of a timer. Those of the debug unit are its IDCODE. */
struct timer_kind {
    uint32_t highest;
    uint8_t channels;
    bool counts_down;
    uint8_t compare_interrupt; /* 0 if it is that of the update */
};
extern const struct timer_kind basic_timer, small_timer, short_timer, long_timer, advanced_timer;
#define TIMER(name, number, kind, interrupt, enables)                                              \
    {                                                                                              \
        name, APB1 + (number)*SLOT, SLOT, &timer_type, &kind, interrupt, {                         \
            enables, number                                                                        \
        }                                                                                          \
    }

/* The parameter of a watchdog says whether it has a window. */
#define WATCHDOG(has_window)                                                                       \
    {                                                                                              \
        "IWDG", 0x40003000, SLOT, &watchdog_type, &(const bool){has_window}, 0, {                  \
            0, 0                                                                                   \
        }                                                                                          \
    }

/* A part on the board, which has no address. */
#define BUTTON(port, pin)                                                                          \
    {                                                                                              \
        "the button", 0, 0, &button_type,                                                          \
            &(const struct button_wiring){port, pin, exti_follow_pins}, 0, {                       \
            0, 0                                                                                   \
        }                                                                                          \
    }

#endif
