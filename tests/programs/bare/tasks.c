/* Three tasks that SysTick pre-empts at 168 MHz. PendSV switches their stacks and their floats.
 * Each repeats a computation whose result main has worked out undisturbed. */
#include "chip.h"

#define TASKS 3
#define STACK_WORDS 256

static uint32_t stacks[TASKS][STACK_WORDS] __attribute__((aligned(8)));
static uint32_t *saved[TASKS], expected[TASKS];
static volatile uint32_t running, switches, rounds[TASKS], wrong;
static void (*table[EXCEPTIONS])(void) __attribute__((aligned(512)));

static uint32_t compute(uint32_t x) {
    for (int i = 0; i < 3000; i++) {
        ASM(".fpu fpv4-sp-d16; vmov s20, %0; vmov s2, %0; lsls %0, #1; ite cs; movcs r0, #7; movcc "
            "r0, #9; vmov %0, s20;"
            "mla %0, %0, r0, r0; vmov r0, s2; eor %0, %0, r0, ror #5"
            : "+r"(x)
            :
            : "r0", "cc");
    }
    return x;
}

static void task(uint32_t number) {
    for (;; rounds[number]++) {
        wrong += compute(number + 1) != expected[number];
    }
}

__attribute__((used)) static uint32_t *next_task(uint32_t *sp) {
    if (switches++ > 0) {
        saved[running] = sp;
    }
    if (switches == 300) {
        note(wrong);
        for (int i = 0; i < TASKS; i++) {
            note(rounds[i]);
        }
        end_line("");
        leave(0);
    }
    running = (running + 1) % TASKS;
    return saved[running];
}

__attribute__((naked)) static void switch_tasks(void) {
    ASM(".fpu fpv4-sp-d16; mrs r0, psp; tst lr, #16; it eq; vstmdbeq r0!, {s16-s31}; stmdb r0!, "
        "{r4-r11, lr};"
        "bl next_task; ldm r0!, {r4-r11, lr}; tst lr, #16; it eq; vldmiaeq r0!, {s16-s31}; msr "
        "psp, r0; bx lr");
}

static void tick(void) {
    ICSR = PENDSVSET;
}

int main(void) {
    run_at_168_mhz();
    for (uint32_t i = 0; i < TASKS; i++) {
        struct frame *frame = (struct frame *)&stacks[i][STACK_WORDS - 32];
        expected[i] = compute(i + 1);
        frame->r0 = i;
        frame->pc = (uint32_t)task & ~1u;
        frame->xpsr = BIT(24);
        saved[i] = (uint32_t *)frame - 9;
        saved[i][8] = 0xFFFFFFFD;
    }
    table[PENDSV] = switch_tasks;
    table[SYSTICK] = tick;
    VTOR = (uint32_t)table;
    SYSTEM_PRIORITY(PENDSV) = 0xF0;
    SET(psp, &stacks[0][STACK_WORDS / 2]);
    SET(control, 0);
    SYST_RVR = 10006;
    SYST_CSR = 7;
    for (;;) {
        ASM("wfi");
    }
}
