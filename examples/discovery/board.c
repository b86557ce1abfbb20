/* Start-up and the serial line on the reset clock, 16 MHz. There is no static data to set up, since
 * neither the examples nor the schemes have any. */
#include "board.h"

#define USART2_SR REGISTER(0x40004400)
#define USART2_DR REGISTER(0x40004404)
#define SYSTICK_CSR REGISTER(0xE000E010)
#define SYSTICK_RVR REGISTER(0xE000E014)
#define SYSTICK_CVR REGISTER(0xE000E018)

extern uint32_t stack_top[];
int main(void);
void reset(void);

static void send(char byte) {
    while (!(USART2_SR & 0x80)) {
    }
    USART2_DR = (uint8_t)byte;
}

void board_say(const char *line) {
    while (*line != '\0') {
        send(*line++);
    }
    send('\n');
    while (!(USART2_SR & 0x40)) { /* until it is out, since the clock may change next */
    }
}

/* The virtual board lets time pass during such a wait only while SysTick interrupts. */
int board_receive(void) {
    SYSTICK_RVR = 16000000 / 100 - 1;
    SYSTICK_CVR = 0;
    SYSTICK_CSR = 7;
    for (unsigned ticks = 0; ticks < 100 && !(USART2_SR & 0x20);) {
        ticks += SYSTICK_CSR >> 16 & 1;
    }
    SYSTICK_CSR = 0;
    return USART2_SR & 0x20 ? (uint8_t)USART2_DR : -1;
}

static void tick(void) {
}

static void halt(void) {
    for (;;) {
    }
}

void reset(void) {
    REGISTER(0x40023830) |= 1;       /* the clocks of GPIOA */
    REGISTER(0x40023840) |= 1 << 17; /* and USART2 */
    (void)REGISTER(0x40023840);
    REGISTER(0x40020020) |= 0x77 << 8; /* PA2 and PA3 have function 7 */
    REGISTER(0x40020000) |= 0xA << 4;
    REGISTER(0x40004408) = 16000000 / 38400;
    REGISTER(0x4000440C) = 1 << 13 | 1 << 3 | 1 << 2; /* transmit and receive */
    main();
    halt();
}

__attribute__((used, section(".vectors"))) static const struct {
    uint32_t *stack;
    void (*handlers[15])(void);
} vectors = {stack_top, {reset, halt, halt, [14] = tick}};
