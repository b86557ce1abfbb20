#include "slots.h"

#define FLASH_KEYR REGISTER(0x40023C04)
#define FLASH_OPTKEYR REGISTER(0x40023C08)
#define FLASH_SR REGISTER(0x40023C0C)
#define FLASH_CR REGISTER(0x40023C10)
#define FLASH_OPTCR REGISTER(0x40023C14)
#define OPTIONS_LOCKED 1
#define BY_WORDS (2 << 8) /* which needs 2.7 V */

static void begin(uint32_t operation) {
    FLASH_KEYR = 0x45670123;
    FLASH_KEYR = 0xCDEF89AB;
    FLASH_SR = 0xF3; /* clears earlier errors */
    FLASH_CR = operation | BY_WORDS;
}

static void wait(void) {
    while (FLASH_SR & 1 << 16) {
    }
}

static void end(void) {
    wait();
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

void flash_protect(uint32_t sectors, bool is_protected) {
    const uint32_t old = FLASH_OPTCR & ~OPTIONS_LOCKED, writable = sectors << 16;
    const uint32_t new = is_protected ? old & ~writable : old | writable;
    if (new != old) {
        FLASH_OPTKEYR = 0x08192A3B;
        FLASH_OPTKEYR = 0x4C5D6E7F;
        FLASH_OPTCR = new;
        FLASH_OPTCR = new | 1 << 1; /* which starts it */
        wait();
        FLASH_OPTCR = new | OPTIONS_LOCKED;
    }
}
