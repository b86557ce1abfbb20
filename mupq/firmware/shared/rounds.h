/* The number of rounds is data in a section of its own, which the digest of a program's machine
 * code leaves out. So runs of any length count as runs of the same code, and one build serves
 * for all of them. */
#ifndef MAIN_ROUNDS_H
#define MAIN_ROUNDS_H

#ifndef MAIN_ROUNDS
#define MAIN_ROUNDS MUPQ_ITERATIONS
#endif

static inline int main_rounds(void) {
    static const int rounds __attribute__((section(".rounds"))) = MAIN_ROUNDS;
    return *(const volatile int *)&rounds;
}

#endif
