/* A scheme keeps its secrets in one structure and wipes that. What the functions under it leave
 * in their frames, Keccak's second state above all, is wiped with this. */
#ifndef SIGM4_WIPE_STACK_H
#define SIGM4_WIPE_STACK_H

#include "bytes.h"
#include "inlining.h"

/* More than the deepest chain of helpers takes. A host's may hold eight states of Keccak, twice. */
#if UINTPTR_MAX > UINT32_MAX
#define WIPED_STACK_BYTES 8192
#else
#define WIPED_STACK_BYTES 640
#endif

/* Those that a function need not restore. */
static ALWAYS_INLINE void wipe_registers(void) {
#if defined(__GNUC__) && defined(__thumb2__)
    __asm__ volatile("movs r0, #0; movs r1, #0; movs r2, #0; mov r12, r0; subs r3, r0, #0"
#ifdef __ARM_FEATURE_DSP
                     "; uadd8 r3, r3, r3" /* for the GE flags */
#endif
                     :
                     :
                     : "r0", "r1", "r2", "r3", "r12", "cc");
#if defined(__ARM_FP) && !defined(__SOFTFP__)
    __asm__ volatile(".irp d, d0, d1, d2, d3, d4, d5, d6, d7\n vmov \\d, %0, %0\n .endr"
                     :
                     : "r"(0)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7");
#endif
#endif
}

/* Call it from the function that called the worker, which must be NOINLINE too. */
static NOINLINE void wipe_stack(void) {
    uint8_t dead_frames[WIPED_STACK_BYTES];
    wipe(dead_frames, sizeof dead_frames);
    wipe_registers();
}

#endif
