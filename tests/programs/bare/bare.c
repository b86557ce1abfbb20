#include "bare.h"

extern uint32_t data_start[], data_end[], bss_end[], data_image[];

handler *volatile handlers[EXCEPTIONS];
static volatile uint32_t notes[64], note_count;

uint32_t semihost(uint32_t operation, const void *parameter) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = parameter;
    ASM("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

void leave(uint32_t status) {
    semihost(0x20, (const uint32_t[]){0x20026, status});
    __builtin_unreachable();
}

void note(uint32_t word) {
    notes[note_count++ % 64] = word;
}

void end_line(const char *name) {
    semihost(4, name);
    semihost(3, ":");
    for (uint32_t i = 0; i < note_count && i < 64; i++) {
        char text[10], *at = text + sizeof text;
        uint32_t word = notes[i];
        *--at = 0;
        do {
            *--at = "0123456789abcdef"[word % 16];
        } while (word /= 16);
        *--at = ' ';
        semihost(4, at);
    }
    semihost(3, "\n");
    note_count = 0;
}

__attribute__((used, noinline)) static void call_handler(struct frame *frame, uint32_t *code) {
    if (handlers[GET(ipsr)] == NULL) {
        leave(GET(ipsr));
    }
    handlers[GET(ipsr)](frame, code);
    ASM("");
}

__attribute__((naked)) static void dispatch(void) {
    ASM("tst lr, #4; ite eq; moveq r0, sp; mrsne r0, psp; push {r0, lr};"
        ".cfi_def_cfa_offset 8; .cfi_offset lr, -4;"
        "add r1, sp, #4; bl call_handler; pop {r0, pc}");
}

void _start(void) {
    for (volatile uint32_t *word = data_start; word < bss_end; word++) {
        *word = word < data_end ? data_image[word - data_start] : 0;
    }
    CPACR = 0xF << 20;
    VTOR = (uint32_t)vectors;
    SYNC();
    leave((uint32_t)main());
}

__attribute__((used, section(".vectors"))) void (*const vectors[EXCEPTIONS])(void) = {
    (void (*)(void))0x2001C000, _start, [2 ... EXCEPTIONS - 1] = dispatch};
