/* work() uses all that a saved state has to hold, and returns one bit of a digest of what it saw.
 * So if anything of one fault's run were left for the next, half of the results would change. */
#include "spi_flash.h"

#define SPARE_FLASH 0x08020000

static volatile uint32_t ticks;
static uint32_t table[64];

HANDLER(tick) {
    ticks++;
}

static uint32_t mix(uint32_t digest, uint32_t word) {
    digest = (digest ^ word) * 0x9E3779B1;
    return digest ^ digest >> 15;
}

IN_RAM static uint32_t in_ram(uint32_t word) {
    return word * 5 + 1;
}

/* These two are long enough for a shortcut, and the second has inputs of every kind. */
__attribute__((noinline)) static void fill(uint32_t *words, uint32_t seed) {
    for (int i = 0; i < 32; i++) {
        words[i] = seed = mix(seed, (uint32_t)i);
        ASM("nop; nop; nop; nop; nop; nop");
    }
}

__attribute__((noinline)) static uint32_t fold(const uint32_t *words, uint32_t digest) {
    uint32_t kept;
    ASM(".fpu fpv4-sp-d16\n vmov %0, s5; sel %0, %0, %1; vmov s6, %0" : "=&r"(kept) : "r"(digest));
    for (int i = 0; i < 32; i++) {
        digest = mix(mix(digest, words[i]), R(SPARE_FLASH));
    }
    return mix(digest, kept);
}

__attribute__((noinline)) static uint32_t compute(uint32_t digest) {
    for (uint32_t turn = 0; turn < 3; turn++) {
        uint32_t left;
        fill(table + 32 * (turn % 2), turn);
        ASM("vmov s5, %1; usub8 %0, %1, %2" : "=r"(left) : "r"(turn * 0x01020304), "r"(0x02020202));
        digest = mix(digest, fold(table, turn));
        ASM("vmov %0, s6" : "=r"(left));
        digest = mix(digest, left);
    }
    return digest;
}

__attribute__((noinline)) uint32_t work(void) {
    uint32_t digest = compute(0), read = 0;
    program(SPARE_FLASH, digest | 0xFF00);
    change(2, 0x100, 4, digest);
    read_by_dma(NULL, 0x100, (uint8_t *)&read, sizeof read);
    while (!(USART2->sr & BIT(5))) {
    }
    digest = mix(mix(mix(digest, USART2->dr), read), R(SPARE_FLASH));
    MPU_RBAR = 0x20010000 | BIT(4);
    MPU_RASR = 9 << 1 | 1;
    MPU_CTRL = 5;
    digest = mix(compute(in_ram(digest)), R(0x10000000)++);
    erase(5);
    return mix(mix(digest, R(SPARE_FLASH)), TICKS ? ticks > 0 : CYCCNT) >> 31;
}

int main(void) {
    start_counter();
    start_usart2(0);
    start_spi1();
    unlock_flash();
    FLASH_ACR = WAIT_STATES ? 0x700 | WAIT_STATES : 0;
    handlers[SYSTICK] = tick;
    SYST_RVR = 7000;
    SYST_CSR = TICKS ? 7 : 0;
    note(work());
    end_line("");
    return 0;
}
