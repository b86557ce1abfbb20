/* Computing twice, so that one glitch cannot make a check pass.
 *
 * A glitch skips up to four instructions in a row, or changes a register that one writes. Each of
 * two runs has its own copy of the arguments, and four idle instructions lie between what belongs
 * to the one and to the other. So a glitch in a run leaves the other sound, and one outside leaves
 * both. Acceptance is the sum of a vote from each, and no instruction can write it in another way.
 */
#ifndef SIGM4_TWICE_H
#define SIGM4_TWICE_H

#include "opaque.h"

#define TWICE_ACCEPTED UINT32_C(0xA5A5A5A5)
#define TWICE_REFUSED UINT32_C(0x5A5A5A5A)
#define FIRST_VOTE UINT32_C(0x3C3C3C3C)
#define SECOND_VOTE (TWICE_ACCEPTED - FIRST_VOTE)

/* No skip reaches across it. The compiler must take it to change all memory, and so cannot merge
 * the runs, even at link time. */
static ALWAYS_INLINE void gap(void) {
#ifdef __GNUC__
    __asm__ volatile("nop\n nop\n nop\n nop" : : : "memory");
#else
    volatile uint8_t idle;
    idle = 0, idle = 0, idle = 0, idle = 0;
#endif
}

/* A word that is complete before a gap, and of which the compiler then knows nothing. */
static ALWAYS_INLINE uint32_t across_gap(uint32_t word) {
#ifdef __GNUC__
    __asm__ volatile("nop\n nop\n nop\n nop" : "+r"(word) : : "memory");
#else
    gap();
#endif
    return word;
}

/* The first statement of a function, with those of its first four parameters that it needs. They
 * come in registers, and are stored from there for each run, in which OWN(name) reads them. Later
 * parameters come on the stack: declare them volatile, and each run loads them for itself. */
#define KEEP(...) KEEP_AS(struct {FOR_EACH(KEPT_MEMBER, __VA_ARGS__)}, __VA_ARGS__)

/* The same without __typeof__, for a structure that has those members. */
#define KEEP_AS(structure, ...)                                                                    \
    volatile structure kept[2];                                                                    \
    unsigned run = 0;                                                                              \
    FOR_EACH(KEEP_ONE, __VA_ARGS__)                                                                \
    gap(), run = 1;                                                                                \
    FOR_EACH(KEEP_ONE, __VA_ARGS__)                                                                \
    gap()
#define OWN(name) kept[run].name

#define KEPT_MEMBER(name) __typeof__(name) name;
#define KEEP_ONE(name) OWN(name) = name;
#define FOR_EACH(does, ...) FIFTH(__VA_ARGS__, FOR_4, FOR_3, FOR_2, FOR_1, )(does, __VA_ARGS__)
#define FIFTH(a, b, c, d, fifth, ...) fifth
#define FOR_1(does, a) does(a)
#define FOR_2(does, a, b) does(a) does(b)
#define FOR_3(does, a, b, c) does(a) FOR_2(does, b, c)
#define FOR_4(does, a, b, c, d) does(a) FOR_3(does, b, c, d)

/* Evaluates `call` with `run` at 0, and then at 1. Constants belong within the function that it
 * calls, which must not be inlined, or the compiler would load them once for both runs. */
#define IN_EACH_RUN(call) (run = 0, (call), gap(), run = 1, (call))

/* Likewise, for a call that gives 0 or -1, and not again after a -1. It declares `verdict`, which
 * is TWICE_ACCEPTED if both runs gave 0, and else TWICE_REFUSED. */
#define JUDGE_TWICE(verdict, call)                                                                 \
    const uint32_t verdict##_vote = (run = 0, across_gap((uint32_t)(call) ^ FIRST_VOTE));          \
    const uint32_t verdict =                                                                       \
        verdict_of(verdict##_vote, verdict##_vote == FIRST_VOTE ? (run = 1, (call)) : -1)

/* It returns the sum itself, so that the accepted value is never loaded as a constant. */
static ALWAYS_INLINE uint32_t verdict_of(uint32_t first_vote, int second_result) {
    const uint32_t sum = opaque(first_vote) + opaque((uint32_t)second_result ^ SECOND_VOTE);
    const uint32_t same = opaque(sum);
    return opaque(sum == TWICE_ACCEPTED ? same : TWICE_REFUSED);
}

/* 0 or -1. On the way from a refusal no register becomes 0, so no skip can leave one behind. */
static ALWAYS_INLINE int result_of_verdict(uint32_t verdict) {
    return (int32_t)(verdict ^ TWICE_ACCEPTED);
}

#endif
