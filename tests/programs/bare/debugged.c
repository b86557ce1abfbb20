/* Something for gdb to look at. It ends with the status `choice`, which gdb may set. */
#include "chip.h"

volatile uint32_t counter, choice;

__attribute__((noinline)) void bump(uint32_t step) {
    counter += step;
}

HANDLER(on_svc) {
    bump(100);
    bump(0);
}

__attribute__((noinline)) void call_the_kernel(void) {
    ASM("svc 0" : : : "memory");
}

__attribute__((noinline)) void on_process_stack(void) {
    static uint64_t stack[64];
    SET(psp, GET(msp));
    SET(control, 2);
    SET(msp, stack + 64);
    ASM(".fpu fpv4-sp-d16; vmov s0, r0");
    call_the_kernel();
    ASM("");
}

int main(void) {
    FLASH_ACR = 0x705;
    handlers[SVCALL] = on_svc;
    for (uint32_t step = 1; step <= 3; step++) {
        bump(step);
    }
    call_the_kernel();
    on_process_stack();
    if (choice == 1) {
        R(0x30000000) = 0;
    } else if (choice == 2) {
        R(0x40005400) = 0;
    } else if (choice == 3) {
        ASM("bkpt 1");
    }
    while (choice == 4) {
    }
    return (int)choice;
}
