/* When a line of flash is at hand: the wait states, the prefetch and the two caches. It follows
 * RM0090, "Adaptive real-time memory accelerator", and is mostly inline, for speed. */
#ifndef ACCELERATOR_H
#define ACCELERATOR_H

#include "cache.h"

#define INSTRUCTION_LINES 64
#define DATA_LINES 8

struct flash_setting {
    uint8_t wait_states;
    bool prefetches, caches_instructions, caches_data;
};

struct accelerator {
    struct flash_setting setting;
    uint32_t code_line, data_line; /* each bus keeps its latest line, even with its cache off */
    uint32_t prefetched_line;
    uint64_t prefetch_ends;
    uint64_t read_ends; /* of any other. The flash reads one line at a time, each to its end. */
    uint32_t stale[DATA_LINES], stale_count; /* erased since the data cache took them */
    struct cache instructions, data;
};

static inline void accelerator_empty(struct accelerator *flash, bool instructions, bool data) {
    if (instructions) {
        cache_empty(&flash->instructions, INSTRUCTION_LINES);
    }
    if (data) {
        cache_empty(&flash->data, DATA_LINES);
        flash->stale_count = 0;
    }
}

static inline void accelerator_reset(struct accelerator *flash) {
    flash->setting = (struct flash_setting){0};
    flash->code_line = flash->data_line = flash->prefetched_line = NO_LINE;
    accelerator_empty(flash, true, true);
}

/* In accelerator.c. The second is to be asked before each read while there are stale lines. */
void accelerator_note_erasure(struct accelerator *, uint32_t first_line, uint32_t end_line);
bool accelerator_is_stale(struct accelerator *, uint32_t line);

/* The first cycle from `cycle` on at which a read can begin. A prefetch that has not begun by
 * `cycle` gives way to it, and is forgotten. */
static ALWAYS_INLINE uint64_t claim_flash(struct accelerator *flash, uint64_t cycle) {
    if (cycle + flash->setting.wait_states <= flash->prefetch_ends) {
        flash->prefetched_line = NO_LINE;
        flash->read_ends = flash->prefetch_ends - flash->setting.wait_states - 1;
        flash->prefetch_ends = 0;
    }
    return later(cycle, later(flash->read_ends, flash->prefetch_ends) + 1);
}

/* These two take the cycle at which a word would come with no wait states, and give the one at
 * which it does. The target of a conditional branch `is_guessed`. */

static ALWAYS_INLINE uint64_t accelerator_fetch(struct accelerator *flash, uint32_t line,
                                                uint64_t cycle, bool is_guessed) {
    const bool caches = flash->setting.caches_instructions;
    uint64_t ready = cycle;
    if (line == flash->code_line) {
        return ready;
    }
    flash->code_line = line;
    if (!(caches && cache_hits(&flash->instructions, line))) {
        if (line == flash->prefetched_line) {
            ready = later(cycle, flash->prefetch_ends);
        } else { /* No read is risked on a guess, so that one starts a cycle late. */
            ready = claim_flash(flash, cycle) + is_guessed + flash->setting.wait_states;
            flash->read_ends = ready;
        }
        if (caches && ready > cycle) { /* a line that was prefetched in time is no miss */
            cache_fill(&flash->instructions, one_line(line));
        }
    }
    if (flash->setting.prefetches && !(caches && cache_holds(&flash->instructions, line + 1)) &&
        flash->prefetched_line != line + 1) {
        flash->prefetch_ends = claim_flash(flash, ready) + flash->setting.wait_states;
        flash->prefetched_line = line + 1;
    }
    return ready;
}

static inline uint64_t accelerator_read(struct accelerator *flash, uint32_t line, uint64_t cycle) {
    const uint32_t latest = flash->data_line, waiting = flash->prefetched_line;
    flash->data_line = line;
    if (line == latest || (flash->setting.caches_data && cache_hits(&flash->data, line))) {
        return cycle;
    }
    const uint64_t ready = claim_flash(flash, cycle) + flash->setting.wait_states;
    flash->read_ends = ready;
    if (flash->prefetched_line != waiting) { /* the data has gone before it */
        flash->prefetched_line = waiting;
        flash->prefetch_ends = ready + 1 + flash->setting.wait_states;
    }
    if (flash->setting.caches_data) {
        cache_fill(&flash->data, one_line(line));
    }
    return ready;
}

#endif
