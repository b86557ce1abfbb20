/* LPUART1, 8N1, which the ST-LINK is wired to: PG7 transmits and PG8 receives. */
#include "stm32l4r5.h"

#define GPIOG_CLOCK 6
#define LPUART1_CLOCK 0
#define LPUART1_FUNCTION 8
#define PORT_G_SUPPLY BIT(9)
#define RXNE BIT(5)
#define TXE BIT(7)
#define ENABLE_BOTH_WAYS (BIT(0) | BIT(2) | BIT(3))
#define IGNORE_OVERRUNS BIT(12) /* or one would stop all reception */

void serial_setup(uint32_t hertz) {
    PWR_CR2 |= PORT_G_SUPPLY;
    enable_clock(&RCC_AHB2ENR, GPIOG_CLOCK);
    enable_clock(&RCC_APB1ENR2, LPUART1_CLOCK);
    route_pin(GPIOG, 7, LPUART1_FUNCTION);
    route_pin(GPIOG, 8, LPUART1_FUNCTION);
    LPUART1_CR1 = 0;
    LPUART1_BRR = hertz / PLATFORM_BAUD * 256 + hertz % PLATFORM_BAUD * 256 / PLATFORM_BAUD;
    LPUART1_CR3 = IGNORE_OVERRUNS;
    LPUART1_CR1 = ENABLE_BOTH_WAYS;
}

void hal_send_byte(uint8_t byte) {
    while (!(LPUART1_ISR & TXE)) {
    }
    LPUART1_TDR = byte;
}

uint8_t hal_receive_byte(void) {
    while (!(LPUART1_ISR & RXNE)) {
    }
    return (uint8_t)LPUART1_RDR;
}
