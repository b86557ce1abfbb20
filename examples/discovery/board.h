/* The least that the examples need of an STM32F407 Discovery. Your firmware has its own. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

/* Sends a line on PA2 at 38400 baud. */
void board_say(const char *line);

/* The next byte on PA3, or -1 if none comes for a second. */
int board_receive(void);

#endif
