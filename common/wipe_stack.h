/* A scheme keeps its secrets in one structure and wipes that. What the functions under it leave
 * in their frames, Keccak's second state above all, is wiped with this. */
#ifndef SIGM4_WIPE_STACK_H
#define SIGM4_WIPE_STACK_H

#include "bytes.h"
#include "inlining.h"

/* An interrupt saves registers below the deepest frame. The core pushes up to 26 words and one to
 * align them, and a switch of tasks or of TrustZone's states adds up to 26 more. */
#define INTERRUPT_BYTES 216

/* More than the deepest chain of helpers takes, which a test works out from the call graph. A
 * host's may hold eight states of Keccak, twice. */
#if UINTPTR_MAX > UINT32_MAX
#define WIPED_STACK_BYTES 8192
#elif !defined(__OPTIMIZE__)
#define WIPED_STACK_BYTES (2048 + INTERRUPT_BYTES)
#elif !defined(SCHEME_HAS_ASSEMBLY)
#define WIPED_STACK_BYTES (1024 + INTERRUPT_BYTES)
#else
#define WIPED_STACK_BYTES (704 + INTERRUPT_BYTES)
#endif

/* Those that a function need not restore. */
static ALWAYS_INLINE void wipe_registers(void) {
#if defined(__GNUC__) && defined(__thumb__)
    __asm__ volatile(
        ".syntax unified\n movs r0, #0; movs r1, #0; movs r2, #0; mov r12, r0; subs r3, r0, #0"
#if defined(__ARM_FEATURE_DSP) && defined(__thumb2__)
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

static NOINLINE void wipe_dead_frames(void) {
    uint8_t dead_frames[WIPED_STACK_BYTES];
    wipe(dead_frames, sizeof dead_frames);
}

/* Call it from the function that called the worker, which must be NOINLINE. The registers come
 * first, or an interrupt could save them below what is being wiped. */
static ALWAYS_INLINE void wipe_stack(void) {
    wipe_registers();
#if defined(__GNUC__) && defined(__thumb__) /* for the padding above that array */
    __asm__ volatile("push {r0-r3}; push {r0-r3}; add sp, #32");
#endif
    wipe_dead_frames();
#ifdef __GNUC__
    __asm__ volatile(""); /* so that this is no tail call, which would start higher up */
#endif
}

#endif
