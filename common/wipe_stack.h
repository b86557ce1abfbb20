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

/* Call it from the function that called the worker, which must be NOINLINE too. */
static NOINLINE void wipe_stack(void) {
    uint8_t dead_frames[WIPED_STACK_BYTES];
    wipe(dead_frames, sizeof dead_frames);
}

#endif
