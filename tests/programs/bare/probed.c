/* Something for a probe to look at. It counts for ever, has an RTT channel up and one down, and
 * does what `order` says. */
#include "chip.h"

volatile uint32_t counter, ticks, order;

static char up[64], down[16];
volatile struct {
    char name[16];
    uint32_t counts[2];
    struct {
        const char *name;
        char *bytes;
        uint32_t size, written, read, flags;
    } up, down;
} rtt = {
    "SEGGER RTT", {1, 1}, {"up", up, sizeof up, 0, 0, 0}, {"down", down, sizeof down, 0, 0, 0}};

__attribute__((noinline)) void bump(uint32_t step) {
    counter += step;
}

HANDLER(on_tick) {
    ticks++;
}

HANDLER(rest) {
    ASM("b .");
}

static void shout_back(void) {
    if (rtt.down.read != rtt.down.written) {
        up[rtt.up.written] = down[rtt.down.read] & ~' ';
        SYNC();
        rtt.up.written = (rtt.up.written + 1) % sizeof up;
        rtt.down.read = (rtt.down.read + 1) % sizeof down;
    }
}

int main(void) {
    handlers[SYSTICK] = on_tick;
    handlers[HARD_FAULT] = rest;
    start_counter();
    SYST_RVR = 16000 - 1;
    SYST_CSR = 7;
    for (;;) {
        bump(1);
        shout_back();
        if (order == 1) {
            R(0x30000000) = 0;
        } else if (order == 2) {
            ASM("bkpt 1");
        } else if (order == 3) {
            R(0x40005400) = 0;
        } else if (order == 4) {
            SYST_CSR = 0;
            ASM("wfi");
        } else if (order == 5) {
            semihost(4, "by semihosting\n");
            order = 0;
        } else if (order == 6) {
            IWDG_KR = 0x5555;
            IWDG_RLR = 800; /* 0.1 s */
            IWDG_KR = 0xCCCC;
            IWDG_KR = 0xAAAA;
            order = 0;
            ASM("bkpt 2");
        }
    }
}
