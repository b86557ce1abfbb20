/* Two short cuts through the milestones of many lines, with the same outcome as meter.c's. Each
 * starts at a NEEDS_LINE, goes as far as it can below the instruction `end`, and returns the first
 * milestone that it has not passed. */
#ifndef STREAM_H
#define STREAM_H

#include "meter.h"

#define INSTRUCTIONS_FOR_A_SHORT_CUT 12 /* it would not pay for fewer */

/* Code that is too long for the cache streams through the prefetch buffer. */
static ALWAYS_INLINE bool stream_begins(struct meter *meter, uint32_t line) {
    struct accelerator *flash = &meter->flash;
    return line == flash->prefetched_line && !cache_holds(&flash->instructions, line) &&
           line != flash->code_line && flash->setting.prefetches &&
           flash->setting.caches_instructions && flash->read_ends <= flash->prefetch_ends &&
           meter->fetch.next_ready == 0;
}

const struct milestone *stream_pass(struct meter *, const struct milestone *, unsigned end);

/* Cached lines that were last used in this same order, as a loop's were. */
const struct milestone *stream_pass_cached(struct meter *, const struct milestone *, unsigned end);

#endif
