/* In the bootloader's place: the time and the RAM that it takes to check the running slot. */
#include "policy.h"

#define CYCLES REGISTER(0xE0001004)
#define RAM 0x20000000
#define PAINT 0xA5A5A5A5

extern uint32_t stack_top[];

static void say(const char *label, uint32_t number) {
    char text[11] = {0}, *digit = text + 10;
    do {
        *--digit = (char)('0' + number % 10);
    } while ((number /= 10) > 0);
    board_say(label);
    board_say(digit);
}

int main(void) {
    struct findings found;
    uint32_t at = RAM;
    for (uint32_t word = RAM; word < (uint32_t)&found - 64; word += 4) {
        REGISTER(word) = PAINT;
    }
    REGISTER(0xE000EDFC) = 1 << 24;
    REGISTER(0xE0001000) = 1;
    const uint32_t start = CYCLES;
    const uint32_t verdict = verdict_on(&found, RUNNING_SLOT);
    say("Microseconds at 168 MHz:", (CYCLES - start) / 168);
    while (REGISTER(at) == PAINT) {
        at += 4;
    }
    say("Bytes of RAM:", (uint32_t)stack_top - at);
    board_say(verdict == TWICE_ACCEPTED ? "#" : "ERROR the image is refused\n#");
    return 0;
}
