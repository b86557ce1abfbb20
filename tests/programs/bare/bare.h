/* Firmware with no HAL, which reports by semihosting and so runs on QEMU too. */
#ifndef BARE_H
#define BARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define R(address) (*(volatile uint32_t *)(address))
#define BIT(n) (UINT32_C(1) << (n))
#define ASM(...) __asm__ volatile(__VA_ARGS__)
#define SYNC() ASM("dsb; isb" : : : "memory")
#define GET(name)                                                                                  \
    ({                                                                                             \
        uint32_t value_;                                                                           \
        ASM("mrs %0, " #name : "=r"(value_));                                                      \
        value_;                                                                                    \
    })
#define SET(name, value) ASM("msr " #name ", %0; isb" : : "r"(value) : "memory")
#define NOINIT __attribute__((section(".noinit")))
#define IN_RAM __attribute__((section(".data.code"), noinline, long_call))

#define SYST_CSR R(0xE000E010)
#define SYST_RVR R(0xE000E014)
#define SYST_CVR R(0xE000E018)
#define ISER(line) R(0xE000E100 + (line) / 32 * 4)
#define ICER(line) R(0xE000E180 + (line) / 32 * 4)
#define ISPR(line) R(0xE000E200 + (line) / 32 * 4)
#define ICPR(line) R(0xE000E280 + (line) / 32 * 4)
#define IABR(line) R(0xE000E300 + (line) / 32 * 4)
#define PRIORITY(line) (*(volatile uint8_t *)(0xE000E400 + (line)))
#define SYSTEM_PRIORITY(exception) (*(volatile uint8_t *)(0xE000ED14 + (exception)))
#define ICSR R(0xE000ED04)
#define VTOR R(0xE000ED08)
#define AIRCR R(0xE000ED0C)
#define SCR R(0xE000ED10)
#define CCR R(0xE000ED14)
#define SHCSR R(0xE000ED24)
#define CFSR R(0xE000ED28)
#define HFSR R(0xE000ED2C)
#define MMFAR R(0xE000ED34)
#define BFAR R(0xE000ED38)
#define CPACR R(0xE000ED88)
#define MPU_CTRL R(0xE000ED94)
#define MPU_RBAR R(0xE000ED9C)
#define MPU_RASR R(0xE000EDA0)
#define STIR R(0xE000EF00)
#define FPCCR R(0xE000EF34)
#define FPCAR R(0xE000EF38)
#define CYCCNT R(0xE0001004)

#define PENDSVSET BIT(28)
#define RESET_NOW() (AIRCR = 0x05FA0004)

enum {
    NMI = 2,
    HARD_FAULT,
    MEM_MANAGE,
    BUS_FAULT,
    USAGE_FAULT,
    SVCALL = 11,
    PENDSV = 14,
    SYSTICK,
    IRQ,
    EXCEPTIONS = IRQ + 82
};

struct frame {
    uint32_t r0, r1, r2, r3, r12, lr, pc, xpsr, floats[16], fpscr;
};

/* A handler may change the code with which it is to return. */
typedef void handler(struct frame *, uint32_t *return_code);
extern handler *volatile handlers[EXCEPTIONS];
extern void (*const vectors[EXCEPTIONS])(void);
#define HANDLER(name)                                                                              \
    static void name(__attribute__((unused)) struct frame *frame,                                  \
                     __attribute__((unused)) uint32_t *code)

/* A line is a name, a colon, and words in hex. Unprivileged code may note, but not end a line. */
void note(uint32_t word);
void end_line(const char *name);
uint32_t semihost(uint32_t operation, const void *parameter);
_Noreturn void leave(uint32_t status);

static inline void enable_line(unsigned line, handler *function) {
    handlers[IRQ + line] = function;
    ISER(line) = BIT(line % 32);
}

static inline void start_counter(void) {
    R(0xE000EDFC) = BIT(24);
    R(0xE0001000) = 1;
}

int main(void);

#endif
