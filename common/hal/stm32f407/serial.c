/* USART2, 8N1: PA2 transmits and PA3 receives. */
#include "stm32f407.h"

#define GPIOA_CLOCK 0
#define USART2_CLOCK 17
#define RXNE BIT(5)
#define TXE BIT(7)
#define ENABLE_BOTH_WAYS (BIT(2) | BIT(3) | BIT(13))
#define USART2_FUNCTION 7

/* Sets the fields of pins 2 and 3 in a register with `width` bits a pin. */
static void set_both_pins(volatile uint32_t *fields, unsigned width, uint32_t value) {
    uint32_t both = BIT(2 * width) | BIT(3 * width);
    *fields = (*fields & ~(both * (BIT(width) - 1))) | both * value;
}

void serial_setup(uint32_t apb1_hertz) {
    enable_clock(&RCC_AHB1ENR, GPIOA_CLOCK);
    enable_clock(&RCC_APB1ENR, USART2_CLOCK);
    set_both_pins(&GPIOA_PUPDR, 2, PULL_UP);
    set_both_pins(&GPIOA_AFRL, 4, USART2_FUNCTION);
    set_both_pins(&GPIOA_MODER, 2, ALTERNATE_MODE);
    USART2_BRR = (apb1_hertz + PLATFORM_BAUD / 2) / PLATFORM_BAUD;
    USART2_CR1 = ENABLE_BOTH_WAYS;
}

void hal_send_byte(uint8_t byte) {
    while (!(USART2_SR & TXE)) {
    }
    USART2_DR = byte;
}

uint8_t hal_receive_byte(void) {
    while (!(USART2_SR & RXNE)) {
    }
    return (uint8_t)USART2_DR;
}
