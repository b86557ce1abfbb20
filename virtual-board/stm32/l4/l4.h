/* The devices that are the STM32L4+'s own, after RM0432. */
#ifndef L4_H
#define L4_H

#include "stm32/rcc.h"

extern const struct device_type l4_power_type, l4_flash_type, l4_usart_type;
extern const struct clock_tree l4_clock_tree;

enum {
    RCC_AHB1ENR = 0x48,
    RCC_AHB2ENR = 0x4C,
    RCC_APB1ENR1 = 0x58,
    RCC_APB1ENR2 = 0x5C, /* where the low-power UART is the only one */
    RCC_APB2ENR = 0x60,
};

enum voltage_range {
    RANGE_2,
    RANGE_1,
    RANGE_1_BOOST
};
enum voltage_range power_range(struct machine *);
bool l4_power_unlocks_backup(struct machine *);
void power_check_port_g(struct machine *);

#endif
