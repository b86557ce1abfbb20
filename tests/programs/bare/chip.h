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
#define RCC_BDCR R(0x40023870)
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
    uint32_t cr1, cr2, smcr, dier, sr, egr, ccmr[2], ccer, cnt, psc, arr, rcr, ccr[4];
} timer;
typedef volatile struct { uint32_t cr1, cr2, sr, dr; } spi;
typedef volatile struct { uint32_t cr, ndtr, par, m0ar, m1ar, fcr; } stream;
#define GPIO(letter) ((gpio *)(0x40020000 + ((letter) - 'A') * 0x400))
#define TIM(number) ((timer *)(0x40000000 + ((number)-2) * 0x400))
#define USART2 ((usart *)0x40004400)
#define SPI1 ((spi *)0x40013000)
#define STREAM(dma, number) ((stream *)(0x40025C10 + (dma)*0x400) + (number))
#define DMA_FLAGS(dma, number)                                                                     \
    (R(0x40025C00 + (dma)*0x400 + (number) / 4 * 4) >> DMA_PLACE(number) & 0x3F)
#define DMA_CLEAR(dma, number)                                                                     \
    (R(0x40025C08 + (dma)*0x400 + (number) / 4 * 4) = 0x3F << DMA_PLACE(number))
#define DMA_PLACE(number) ((number) / 2 % 2 * 16 + (number) % 2 * 6)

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

static inline void start_stream(stream *it, uint32_t control, const volatile void *port,
                                const volatile void *memory, uint32_t items) {
    RCC_AHB1ENR |= BIT(21) | BIT(22);
    it->par = (uint32_t)port;
    it->m0ar = (uint32_t)memory;
    it->ndtr = items;
    ASM("" : : : "memory");
    it->cr = control | 1;
}

static inline void select_flash(bool is_selected) {
    GPIO('A')->bsrr = is_selected ? BIT(20) : BIT(4);
}

/* At half the clock of its bus, with the SPI flash's usual wires. */
static inline void start_spi1(void) {
    RCC_APB2ENR |= BIT(12);
    for (unsigned pin = 5; pin <= 7; pin++) {
        route('A', pin, 5);
    }
    select_flash(false);
    GPIO('A')->moder |= BIT(8);
    SPI1->cr1 = 0x344;
}

static inline uint32_t swap(uint32_t frame) {
    SPI1->dr = frame;
    while (!(SPI1->sr & 1)) {
    }
    return SPI1->dr;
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
