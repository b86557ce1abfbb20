/* A cache of lines of flash that drops the least recently used.
 *
 * Long straight code drops its lines again before it comes back to them. So new lines are only
 * noted at first, a range at a time, and get their slots when one of them may be asked for. */
#ifndef CACHE_H
#define CACHE_H

#include "base/bits.h"

#define LINE_BYTES 16u
#define MOST_FLASH_BYTES (2u << 20)
#define NO_LINE (MOST_FLASH_BYTES / LINE_BYTES + 1) /* beyond the one that follows the last */
#define MOST_CACHED_LINES 64
#define MOST_BATCHES 4

/* Lines that are filled in ascending order: a bit for each from `first` on, and below `end`. */
struct batch {
    uint64_t lines;
    uint32_t first, end, count;
};

/* The slots form a ring in the order of their use: after the newest comes the oldest. */
struct cache {
    uint32_t capacity, batch_count, lines_in_batches;
    struct batch batches[MOST_BATCHES]; /* the oldest first; all are newer than any slot */
    uint16_t newest, older[MOST_CACHED_LINES], newer[MOST_CACHED_LINES];
    uint32_t line_in[MOST_CACHED_LINES];
    uint16_t slot_of[NO_LINE]; /* where it was last put, and may still be */
};

void cache_empty(struct cache *, unsigned capacity);
void cache_drop_batches(struct cache *); /* the oldest, whose lines newer ones have pushed out */
void cache_give_slots(struct cache *);
void cache_index(struct cache *); /* makes `slot_of` agree with the rest */

/* False only if it holds none of the lines from `first` to below `end`. */
bool cache_may_hold(const struct cache *, uint32_t first, uint32_t end);

static ALWAYS_INLINE bool batches_overlap(const struct cache *cache, uint32_t first, uint32_t end) {
    for (uint32_t i = 0; i < cache->batch_count; i++) {
        if (first < cache->batches[i].end && cache->batches[i].first < end) {
            return true;
        }
    }
    return false;
}

static ALWAYS_INLINE bool cache_holds(struct cache *cache, uint32_t line) {
    if (cache->batch_count != 0) {
        if (!batches_overlap(cache, line, line + 1) &&
            (cache->lines_in_batches >= cache->capacity ||
             cache->line_in[cache->slot_of[line]] != line)) {
            return false;
        }
        cache_give_slots(cache);
    }
    return cache->line_in[cache->slot_of[line]] == line;
}

/* Makes those slots the newest. They follow each other, from older to newer. */
static ALWAYS_INLINE void cache_renew(struct cache *cache, uint16_t first, uint16_t last) {
    const uint16_t newest = cache->newest, oldest = cache->newer[newest];
    if (last != newest && first != oldest) {
        const uint16_t older = cache->older[first], newer = cache->newer[last];
        cache->newer[older] = newer;
        cache->older[newer] = older;
        cache->older[first] = newest;
        cache->newer[last] = oldest;
        cache->newer[newest] = first;
        cache->older[oldest] = last;
    }
    cache->newest = last;
}

static ALWAYS_INLINE bool cache_hits(struct cache *cache, uint32_t line) {
    const bool hits = cache_holds(cache, line);
    if (hits) {
        cache_renew(cache, cache->slot_of[line], cache->slot_of[line]);
    }
    return hits;
}

/* With lines that it does not hold. */
static ALWAYS_INLINE void cache_fill(struct cache *cache, struct batch batch) {
    struct batch *latest = &cache->batches[cache->batch_count - (cache->batch_count != 0)];
    if (cache->batch_count != 0 && batch.first - latest->end <= 1 &&
        batch.end - latest->first <= 64) {
        latest->lines |= batch.lines << (batch.first - latest->first);
        latest->end = batch.end;
        latest->count += batch.count;
    } else {
        if (cache->batch_count == MOST_BATCHES) {
            cache_give_slots(cache);
        }
        cache->batches[cache->batch_count++] = batch;
    }
    cache->lines_in_batches += batch.count;
    if (cache->lines_in_batches - cache->batches[0].count >= cache->capacity) {
        cache_drop_batches(cache);
    }
}

static inline struct batch one_line(uint32_t line) {
    return (struct batch){1, line, line + 1, 1};
}

#endif
