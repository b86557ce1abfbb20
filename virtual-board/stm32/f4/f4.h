/* The devices that are the STM32F4's own, after RM0090. */
#ifndef F4_H
#define F4_H

#include "stm32/rcc.h"

extern const struct device_type f4_power_type, f4_flash_type, f4_usart_type;
extern const struct clock_tree f4_clock_tree;

enum {
    RCC_AHB1ENR = 0x30,
    RCC_AHB2ENR = 0x34,
    RCC_APB1ENR = 0x40,
    RCC_APB2ENR = 0x44,
};

bool power_is_at_full_scale(struct machine *);
bool f4_power_unlocks_backup(struct machine *);

/* The flash's parameters are a list of these, and last one of 0 sectors for the mass erase. */
struct sectors {
    uint16_t count, kib;
    uint16_t erase_milliseconds[3]; /* by PSIZE */
};

#endif
