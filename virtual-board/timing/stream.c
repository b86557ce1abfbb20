#include "stream.h"

#define MEMOS 32      /* for each schedule */
#define MOST_LINES 63 /* in one pass */

/* Times are counted from meter.cycles as the pass begins. */
struct stream_memo {
    struct stream_start {
        const struct milestone *first;
        int64_t asked, prefetch_ends;
        uint32_t end, wait_states;
    } start;
    uint32_t lines;
    struct batch misses;
    int64_t waited, ready, asked, prefetch_ends;
};

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static bool is_whole_line(const struct milestone *next, unsigned end) {
    return next[0].kind == NEEDS_LINE && next[1].kind == MAKES_ROOM && next[1].instruction < end;
}

static bool are_alike(const struct stream_start *a, const struct stream_start *b) {
    return a->first == b->first && a->asked == b->asked && a->prefetch_ends == b->prefetch_ends &&
           a->end == b->end && a->wait_states == b->wait_states;
}

/* False if a cached line ends the stream, for then it may go further another time. */
static bool work_out(struct stream_memo *memo, struct cache *cache) {
    const struct milestone *next = memo->start.first;
    for (; is_whole_line(next, memo->start.end) && memo->lines < MOST_LINES; next += 2) {
        if (cache_holds(cache, next->value + 1u)) {
            return false;
        }
        const int64_t cycle = memo->waited + next[0].cycle,
                      asked = memo->asked < cycle ? memo->asked : cycle;
        memo->ready = greater(asked, memo->prefetch_ends);
        memo->misses.lines |= (uint64_t)(memo->ready > asked) << memo->lines++;
        memo->misses.count += memo->ready > asked;
        memo->misses.end++;
        memo->prefetch_ends =
            greater(memo->ready, memo->prefetch_ends + 1) + memo->start.wait_states;
        memo->waited = greater(memo->ready, cycle) - next[0].cycle;
        memo->asked =
            greater(memo->ready + WORDS_A_LINE, memo->waited + next[1].cycle + ROOM_TO_START);
    }
    return true;
}

static void apply(struct meter *meter, const struct stream_memo *memo) {
    struct accelerator *flash = &meter->flash;
    const uint32_t last = memo->misses.end - 1;
    const uint64_t began = meter->cycles;
    cache_fill(&flash->instructions, memo->misses);
    flash->code_line = last;
    flash->prefetched_line = last + 1;
    flash->prefetch_ends = began + (uint64_t)memo->prefetch_ends;
    meter->fetch = (struct fetch){last, false, began + (uint64_t)memo->ready + WORDS_A_LINE,
                                  began + (uint64_t)memo->asked, 0};
    meter->cycles += (uint64_t)memo->waited;
    meter->flash_cycles += (uint64_t)memo->waited;
}

const struct milestone *stream_pass(struct meter *meter, const struct milestone *first,
                                    unsigned end) {
    struct schedule *schedule = meter->running;
    struct cache *cache = &meter->flash.instructions;
    const int64_t asked =
        (int64_t)(sooner(meter->fetch.next_asked, meter->cycles + first->cycle) - meter->cycles);
    const struct stream_start start = {
        .first = first,
        .asked = asked,
        /* It makes no difference how long ago a prefetch ended. */
        .prefetch_ends = greater((int64_t)(meter->flash.prefetch_ends - meter->cycles), asked - 1),
        .end = end,
        .wait_states = meter->flash.setting.wait_states,
    };
    if (schedule->memos == NULL) {
        schedule->memos = allocate(MEMOS * sizeof *schedule->memos);
    }
    struct stream_memo fresh,
        *memo = &schedule->memos[(uint64_t)(start.prefetch_ends + 7 * start.asked +
                                            13 * first->instruction) %
                                 MEMOS];
    if (!are_alike(&memo->start, &start) ||
        cache_may_hold(cache, first->value + 1u, memo->misses.end + 1)) {
        fresh = (struct stream_memo){.start = start,
                                     .misses = {.first = first->value, .end = first->value},
                                     .asked = start.asked,
                                     .prefetch_ends = start.prefetch_ends};
        if (work_out(&fresh, cache)) {
            *memo = fresh;
        }
        memo = &fresh;
    }
    if (memo->lines > 0) {
        apply(meter, memo);
    }
    return first + 2 * memo->lines;
}

/* The line after each that it passes is cached too, so there is nothing to prefetch. */
const struct milestone *stream_pass_cached(struct meter *meter, const struct milestone *next,
                                           unsigned end) {
    struct cache *cache = &meter->flash.instructions;
    const uint32_t first_line = next->value;
    const uint16_t first = cache->slot_of[first_line];
    if (cache->batch_count != 0 || cache->line_in[first] != first_line ||
        meter->fetch.next_ready != 0 || first_line == meter->flash.code_line ||
        !meter->flash.setting.caches_instructions) {
        return next;
    }
    uint64_t asked = meter->fetch.next_asked, drained = 0;
    uint32_t line = first_line;
    uint16_t last = first;
    for (uint16_t slot = first;
         slot != cache->newest && cache->line_in[cache->newer[slot]] == line + 1 &&
         is_whole_line(next, end);
         slot = cache->newer[slot], line++, next += 2) {
        drained = sooner(asked, meter->cycles + next[0].cycle) + WORDS_A_LINE;
        asked = later(drained, meter->cycles + next[1].cycle + ROOM_TO_START);
        last = slot;
    }
    if (line != first_line) {
        cache_renew(cache, first, last);
        meter->flash.code_line = line - 1;
        meter->fetch = (struct fetch){line - 1, false, drained, asked, 0};
    }
    return next;
}
