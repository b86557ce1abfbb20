/* Reports a fault over the serial port, and ends the run. */
#include "cortex_m4.h"
#include "sendfn.h"

enum {
    FRAME_LR = 5,
    FRAME_PC = 6
};

void report_fault(const uint32_t *frame);

static void send_word(const char *label, uint32_t word) {
    const uint8_t bytes[] = {word >> 24, word >> 16, word >> 8, word};
    send_text(label);
    send_hex(bytes, sizeof bytes);
}

__attribute__((used)) void report_fault(const uint32_t *frame) {
    /* There is no RAM below the stack, so after an overflow there is no frame to read either. */
    if ((uintptr_t)frame < (uintptr_t)stack_bottom) {
        send_word("\nERROR stack overflow: sp 0x", (uintptr_t)frame);
    } else {
        send_word("\nERROR fault: pc 0x", frame[FRAME_PC]);
        send_word(", lr 0x", frame[FRAME_LR]);
    }
    send_word(", cfsr 0x", SCB_CFSR);
    hal_send_str("\n#");
    halt();
}

/* The stack may be what failed, so the report gets a small one of its own. */
__attribute__((naked)) void fault_handler(void) {
    __asm__("mov r0, sp\n"
#ifdef __thumb2__
            "movw r1, #:lower16:fault_stack_top\n"
            "movt r1, #:upper16:fault_stack_top\n"
#else
            "ldr r1, =fault_stack_top\n"
#endif
            "mov sp, r1\n"
            "bl report_fault");
}
