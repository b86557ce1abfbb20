#include "slots.h"

#define FLASH_KEYR REGISTER(0x40023C04)
#define FLASH_SR REGISTER(0x40023C0C)
#define FLASH_CR REGISTER(0x40023C10)
#define BY_WORDS (2 << 8) /* which needs 2.7 V */

static void begin(uint32_t operation) {
    FLASH_KEYR = 0x45670123;
    FLASH_KEYR = 0xCDEF89AB;
    FLASH_SR = 0xF3; /* clears earlier errors */
    FLASH_CR = operation | BY_WORDS;
}

static void end(void) {
    while (FLASH_SR & 1 << 16) {
    }
    FLASH_CR = UINT32_C(1) << 31; /* locked */
}

void flash_erase(uint32_t sector_address) {
    begin(1 << 1 | (5 + (sector_address - RUNNING_SLOT) / SECTOR_BYTES) << 3);
    FLASH_CR |= 1 << 16;
    end();
}

void flash_program(uint32_t address, uint32_t word) {
    begin(1 << 0);
    REGISTER(address) = word;
    end();
}
