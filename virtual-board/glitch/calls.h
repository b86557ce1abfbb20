/* The calls that have not yet returned, followed from one block to the next. */
#ifndef GLITCH_CALLS_H
#define GLITCH_CALLS_H

#include "machine/blocks.h"

#define DEEPEST_CALL 64

struct calls {
    struct call {
        uint32_t returns_to, sp;
    } open[DEEPEST_CALL];
    unsigned depth;
    uint32_t pending; /* where the latest block's call will return to, or 0 */
};

/* As a block is about to start. A return also ends any deeper calls that were only far jumps. */
static inline void calls_arrive(struct calls *calls, const struct block *block, uint32_t sp) {
    const uint32_t address = block->timed.address, pending = calls->pending;
    const bool is_call = pending != 0 && pending != address;
    calls->pending = 0;
    for (unsigned depth = calls->depth; depth-- > 0 && calls->open[depth].sp <= sp;) {
        if (calls->open[depth].sp == sp &&
            calls->open[depth].returns_to == (is_call ? pending : address)) {
            calls->depth = is_call ? calls->depth : depth;
            return;
        }
    }
    if (is_call && calls->depth < DEEPEST_CALL) {
        calls->open[calls->depth++] = (struct call){pending, sp};
    }
}

/* Once it is sure to run. */
static inline void calls_pass(struct calls *calls, const struct block *block) {
    calls->pending = block->timed.instructions[block->timed.count - 1].is_call ? block->end : 0;
}

#endif
