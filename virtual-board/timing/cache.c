#include "cache.h"

void cache_empty(struct cache *cache, unsigned capacity) {
    cache->capacity = capacity;
    cache->batch_count = cache->lines_in_batches = 0;
    for (unsigned slot = 0; slot < MOST_CACHED_LINES; slot++) {
        cache->line_in[slot] = NO_LINE;
        cache->older[slot] = (uint16_t)((slot + capacity - 1) % capacity);
        cache->newer[slot] = (uint16_t)((slot + 1) % capacity);
    }
}

void cache_give_slots(struct cache *cache) {
    uint16_t slot = cache->newest;
    for (const struct batch *batch = cache->batches; batch < cache->batches + cache->batch_count;
         batch++) {
        for (uint64_t lines = batch->lines; lines != 0; lines &= lines - 1) {
            const uint32_t line = batch->first + (uint32_t)__builtin_ctzll(lines);
            slot = cache->newer[slot];
            cache->slot_of[line] = slot;
            cache->line_in[slot] = line;
        }
    }
    cache->newest = slot;
    cache->batch_count = cache->lines_in_batches = 0;
}

void cache_index(struct cache *cache) {
    for (uint16_t slot = 0; slot < cache->capacity; slot++) {
        if (cache->line_in[slot] != NO_LINE) {
            cache->slot_of[cache->line_in[slot]] = slot;
        }
    }
}

void cache_drop_batches(struct cache *cache) {
    while (cache->lines_in_batches - cache->batches[0].count >= cache->capacity) {
        cache->lines_in_batches -= cache->batches[0].count;
        cache->batch_count--;
        for (size_t i = 0; i + 1 < MOST_BATCHES; i++) {
            cache->batches[i] = cache->batches[i + 1];
        }
    }
}

bool cache_may_hold(const struct cache *cache, uint32_t first, uint32_t end) {
    uint32_t found = batches_overlap(cache, first, end);
    if (cache->lines_in_batches < cache->capacity) {
        for (unsigned slot = 0; slot < MOST_CACHED_LINES; slot++) {
            found |= cache->line_in[slot] - first < end - first;
        }
    }
    return found;
}
