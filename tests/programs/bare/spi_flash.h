/* A driver for the SPI flash, on its usual wires. */
#ifndef SPI_FLASH_H
#define SPI_FLASH_H

#include "chip.h"

#define NO_ADDRESS UINT32_MAX

static inline void begin(uint8_t command, uint32_t address) {
    select_flash(true);
    swap(command);
    for (int shift = 16; address != NO_ADDRESS && shift >= 0; shift -= 8) {
        swap(address >> shift & 0xFF);
    }
}

/* A whole command. It sends the bytes of `data` from the top, and returns those that came. */
static inline uint32_t ask(uint8_t command, uint32_t address, unsigned bytes, uint32_t data) {
    uint32_t answer = 0;
    begin(command, address);
    while (bytes-- > 0) {
        answer = answer << 8 | swap(bytes < 4 ? data >> 8 * bytes & 0xFF : 0);
    }
    select_flash(false);
    return answer;
}

static inline void order(uint8_t command) {
    ask(command, NO_ADDRESS, 0, 0);
}

static inline void change(uint8_t command, uint32_t address, unsigned bytes, uint32_t data) {
    order(0x06);
    ask(command, address, bytes, data);
    while (ask(0x05, NO_ADDRESS, 1, 0) & 1) {
    }
}

/* A reader, by DMA. Its context is the address at which its offsets start. */
static inline int read_by_dma(void *context, size_t offset, uint8_t *out, size_t length) {
    begin(0x0B, (uint32_t)context + offset);
    swap(0);
    start_stream(STREAM(2, 0), 3 << 25 | BIT(10), &SPI1->dr, out, length);
    start_stream(STREAM(2, 3), 3 << 25 | BIT(6), &SPI1->dr, "", length);
    SPI1->cr2 = 3;
    while (STREAM(2, 0)->cr & 1) {
    }
    ASM("" : : : "memory");
    SPI1->cr2 = 0;
    DMA_CLEAR(2, 0);
    DMA_CLEAR(2, 3);
    select_flash(false);
    return 0;
}

#endif
