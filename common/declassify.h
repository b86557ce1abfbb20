/* Marks where something that was computed from secrets becomes public, and why. `sigm4 ct` trusts
 * these marks and no others. A variable must be an integer of at most 32 bits.
 *
 * On a Cortex-M a mark is a NOP and a line in a section for debuggers, in every build: so the
 * code that is checked is the code that runs. */
#ifndef SIGM4_DECLASSIFY_H
#define SIGM4_DECLASSIFY_H

#include <stdint.h>

#if defined(SIGM4_VALGRIND)

#include <valgrind/memcheck.h>
__attribute__((weak)) void sigm4_after_a_mark(void);
#define DECLASSIFY_BYTES(bytes, length, reason)                                                    \
    ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, length),                                               \
     sigm4_after_a_mark ? sigm4_after_a_mark() : (void)0)
#define DECLASSIFY(variable, reason) (void)VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable))

#elif defined(__GNUC__) && defined(__thumb__) && defined(__ELF__)

#define SIGM4_MARK(words)                                                                          \
    "1: nop\n"                                                                                     \
    ".pushsection .debug_sigm4_marks, \"\", %%progbits\n"                                          \
    ".4byte 1b\n"                                                                                  \
    ".asciz \"" words "\"\n"                                                                       \
    ".popsection"
#define SIGM4_MARK_BYTES(kind, bytes, length)                                                      \
    __asm__ volatile(SIGM4_MARK(kind " %0 %1") : : "r"(bytes), "r"(length) : "memory")
#define DECLASSIFY_BYTES(bytes, length, reason) SIGM4_MARK_BYTES("public-bytes", bytes, length)
#define DECLASSIFY(variable, reason) __asm__ volatile(SIGM4_MARK("public %0") : "+r"(variable))

#else

#define DECLASSIFY_BYTES(bytes, length, reason) (void)0
#define DECLASSIFY(variable, reason) (void)0

#endif

/* 1 if candidate < bound, else 0, for both below 2^31. */
static inline uint32_t is_accepted(uint32_t candidate, uint32_t bound) {
    uint32_t accepted = (candidate - bound) >> 31;
    DECLASSIFY(accepted, "a rejected candidate is thrown away");
    return accepted;
}

#endif
