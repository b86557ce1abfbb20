/* The STM32F407's registers that the tests use. */
#ifndef CHIP_H
#define CHIP_H

#include "bare.h"

#define RCC_CR R(0x40023800)
#define RCC_PLLCFGR R(0x40023804)
#define RCC_CFGR R(0x40023808)
#define RCC_APB1RSTR R(0x40023820)
#define RCC_AHB1ENR R(0x40023830)
#define RCC_APB1ENR R(0x40023840)
#define RCC_APB2ENR R(0x40023844)
#define RCC_CSR R(0x40023874)
#define FLASH_ACR R(0x40023C00)
#define FLASH_KEYR R(0x40023C04)
#define FLASH_SR R(0x40023C0C)
#define FLASH_CR R(0x40023C10)
#define FLASH_OPTCR R(0x40023C14)
#define IWDG_KR R(0x40003000)
#define IWDG_PR R(0x40003004)
#define IWDG_RLR R(0x40003008)

#define BY_WORDS (2 << 8)
#define BUSY BIT(16)

typedef volatile struct {
    uint32_t moder, otyper, ospeedr, pupdr, idr, odr, bsrr, lckr, afr[2];
} gpio;
typedef volatile struct { uint32_t sr, dr, brr, cr1, cr2, cr3; } usart;
typedef volatile struct {
    uint32_t cr1, cr2, smcr, dier, sr, egr, ccmr[2], ccer, cnt, psc, arr;
} timer;
#define GPIO(letter) ((gpio *)(0x40020000 + ((letter) - 'A') * 0x400))
#define TIM(number) ((timer *)(0x40000000 + ((number)-2) * 0x400))
#define USART2 ((usart *)0x40004400)

static inline void route(char port, unsigned pin, uint32_t function) {
    RCC_AHB1ENR |= BIT(port - 'A');
    GPIO(port)->moder |= 2u << 2 * pin;
    GPIO(port)->afr[pin / 8] |= function << pin % 8 * 4;
}

/* At 38,400 baud from the 16 MHz of a reset. */
static inline void start_usart2(uint32_t interrupts) {
    RCC_APB1ENR |= BIT(17);
    route('A', 2, 7);
    route('A', 3, 7);
    USART2->brr = 417;
    USART2->cr1 = 0x200C | interrupts;
}

static inline void send(usart *port, char byte) {
    while (!(port->sr & BIT(7))) {
    }
    port->dr = (uint8_t)byte;
}

static inline void run_at_168_mhz(void) {
    RCC_PLLCFGR = 16 | 336 << 6 | 7 << 24;
    RCC_CR |= BIT(24);
    while (!(RCC_CR & BIT(25))) {
    }
    FLASH_ACR = 0x705;
    RCC_CFGR = 0x9402;
}

static inline void unlock_flash(void) {
    FLASH_KEYR = 0x45670123;
    FLASH_KEYR = 0xCDEF89AB;
}

static inline void wait_for_flash(void) {
    while (FLASH_SR & BUSY) {
    }
}

static inline void erase(uint32_t sector) {
    FLASH_CR = BY_WORDS | BIT(1) | sector << 3;
    FLASH_CR |= BIT(16);
    wait_for_flash();
}

static inline void program(uint32_t address, uint32_t word) {
    FLASH_CR = BY_WORDS | 1;
    R(address) = word;
    wait_for_flash();
}

static inline void set_options(uint32_t options) {
    R(0x40023C08) = 0x08192A3B;
    R(0x40023C08) = 0x4C5D6E7F;
    FLASH_OPTCR = options | BIT(1);
    wait_for_flash();
    FLASH_OPTCR |= 1;
}

#endif
