/* Each leaves a secret behind in one place, but for the first and the last. */
#include "declassify.h"
#include "wipe_stack.h"

#define EXPECT_WIPED(bytes, length) SIGM4_MARK_BYTES("wiped", bytes, length)

static NOINLINE void work(const uint32_t *secret) {
    volatile uint32_t copy[4];
    copy[1] = *secret;
    (void)copy;
}

void leaves_nothing(const uint32_t *secret, uint32_t *output) {
    work(secret);
    wipe_stack();
    EXPECT_WIPED(output, 4);
}

void leaves_the_stack(const uint32_t *secret, uint32_t *output) {
    work(secret);
    wipe_registers();
    EXPECT_WIPED(output, 4);
}

void leaves_a_core_register(const uint32_t *secret, uint32_t *output) {
    __asm__ volatile("ldr r12, %0" : : "m"(*secret) : "r12");
    EXPECT_WIPED(output, 4);
}

void leaves_an_fpu_register(const uint32_t *secret, uint32_t *output) {
    __asm__ volatile("vldr s9, [%0]" : : "r"(secret) : "s9");
    EXPECT_WIPED(output, 4);
}

void leaves_the_output(const uint32_t *secret, uint32_t *output) {
    *output = *secret;
    wipe_stack();
    EXPECT_WIPED(output, 4);
}

/* The frame of `work` is wiped, and no more. */
void leaves_an_interrupts_frame(const uint32_t *secret, uint32_t *output) {
    work(secret);
    wipe_registers();
    __asm__ volatile("push {r0-r3}; push {r0-r3}; add sp, #32");
    EXPECT_WIPED(output, 4);
}

void borrows_the_output(const uint32_t *secret, volatile uint32_t *output) {
    SIGM4_MARK_BYTES("output", output, 4);
    *output = *secret;
    *output = 0;
}

void packs_into_the_output(const uint32_t *secret, volatile uint32_t *output) {
    SIGM4_MARK_BYTES("output", output, 4);
    *output = *secret & 0x0F0F;
    *output |= *secret & 0xF0F0;
}
