/* Arm MPS2 with the AN386 or the AN505 image, as QEMU emulates it. The serial port is UART0. */
#include "cortex-m4/cortex_m4.h"

#ifdef MPS2_AN505
#define UART 0x50200000
#else
#define UART 0x40004000
#endif
#define UART_DATA REGISTER(UART)
#define UART_STATE REGISTER(UART + 0x04)
#define UART_CONTROL REGISTER(UART + 0x08)
#define UART_DIVIDER REGISTER(UART + 0x10)
#define TRANSMIT BIT(0) /* in the state, that buffer is full; in the control, it is enabled */
#define RECEIVE BIT(1)

void hal_setup(enum clock_mode mode) {
    (void)mode;
    UART_DIVIDER = PLATFORM_FAST_MHZ * 1000000 / PLATFORM_BAUD;
    UART_CONTROL = TRANSMIT | RECEIVE;
    timer_setup();
}

void hal_send_byte(uint8_t byte) {
    while (UART_STATE & TRANSMIT) {
    }
    UART_DATA = byte;
}

uint8_t hal_receive_byte(void) {
    while (!(UART_STATE & RECEIVE)) {
    }
    return (uint8_t)UART_DATA;
}
