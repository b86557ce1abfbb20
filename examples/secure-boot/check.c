#include "check.h"

#include <string.h>

#define RCC_CR REGISTER(0x40023800)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_CFGR REGISTER(0x40023808)
#define FLASH_ACR REGISTER(0x40023C00)
#define PLL_ON (1 << 24)
#define PLL_AT_RESET 0x24003010

/* 16 MHz / 8 * 168 / 2, with the two buses at a quarter and a half of that. */
static void speed_up(void) {
    RCC_PLLCFGR = 0x27000000 | 168 << 6 | 8;
    RCC_CR |= PLL_ON;
    FLASH_ACR = 7 << 8 | 5; /* prefetch, both caches, and five wait states */
    while (!(RCC_CR & PLL_ON << 1) || (FLASH_ACR & 7) != 5) {
    }
    RCC_CFGR = 4 << 13 | 5 << 10;
    RCC_CFGR |= 2;
    while ((RCC_CFGR & 12) != 8) {
    }
}

static void slow_down(void) {
    RCC_CFGR &= ~UINT32_C(3);
    while (RCC_CFGR & 12) {
    }
    RCC_CFGR = 0;
    RCC_CR &= ~(uint32_t)PLL_ON;
    while (RCC_CR & PLL_ON << 1) {
    }
    RCC_PLLCFGR = PLL_AT_RESET;
    FLASH_ACR = 0;
    FLASH_ACR = 3 << 11; /* empties the caches, which would outlast an erasure */
    FLASH_ACR = 0;
}

static int read_slot(void *slot, size_t offset, uint8_t *out, size_t length) {
    memcpy(out, (const uint8_t *)slot + offset, length);
    return 0;
}

enum sigm4_image_status check_slot(struct sigm4_image *image, uint32_t slot) {
    speed_up();
    const enum sigm4_image_status status = sigm4_image_check_once(
        image, read_slot, (void *)slot, SLOT_BYTES, sigm4_image_keys, sigm4_image_key_count);
    slow_down();
    return status;
}
