/* Straight code that is too long for the cache streams through the prefetch buffer, and would take
 * most of the host's time. This passes its milestones as meter.c does, and remembers the outcome.
 */
#ifndef STREAM_H
#define STREAM_H

#include "meter.h"

static ALWAYS_INLINE bool stream_begins(struct meter *meter, uint32_t line) {
    struct accelerator *flash = &meter->flash;
    return line == flash->prefetched_line && !cache_holds(&flash->instructions, line) &&
           line != flash->code_line && flash->setting.prefetches &&
           flash->setting.caches_instructions && flash->read_ends <= flash->prefetch_ends &&
           meter->fetch.next_ready == 0;
}

/* From a NEEDS_LINE at which a stream begins, as far as it goes below the instruction `end`.
 * Returns the first milestone that it has not passed. */
const struct milestone *stream_pass(struct meter *, const struct milestone *, unsigned end);

#endif
