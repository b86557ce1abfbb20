/* Sampling cuts a stream into candidates of a few bits each, and rejects those that are not below
 * the modulus. With 7 or 9 bits that is rare, so a vector is sampled here in three steps:
 *
 * 1. The lanes of the stream that hold its candidates, and a few spare ones, are copied out.
 * 2. A kernel unpacks every candidate into an entry, and marks those that are out of range.
 * 3. Each marked entry, if there is any, is removed, and those behind it move down.
 *
 * With 3 bits one candidate in eight is rejected, so there a kernel sorts them out as it goes.
 * Which candidates were rejected is public: they say nothing of those that are kept. */
#include "cross_masks.h"

#include "cross_words.h"
#include "declassify.h"

#define BLOCK_LANES (CROSS_RATE / KECCAK_LANE_BYTES)

_Static_assert(CROSS_USUAL_EXPONENTS *CROSS_EXPONENT_BITS <= 8 * CROSS_WINDOW_EXPONENTS &&
                   CROSS_USUAL_VALUES * CROSS_VALUE_BITS <= 8 * CROSS_WINDOW_VALUES,
               "the usual candidates lie within their windows");
_Static_assert(CROSS_EXPONENT_LANES <= BLOCK_LANES && CROSS_EXPONENT_LANES <= CROSS_VALUE_LANES,
               "the exponents are in the first block, and take less room than the values");

/* Removes entry `index` from a vector of `words` words, whose entries have `entry_bytes` bytes. It
 * is a memmove by one entry, in aligned words: each word loses its first entry to the word before,
 * and gains that of the next. The loop takes two words at a time. */
static ALWAYS_INLINE void remove_entry(uint8_t *entries, size_t index, size_t words,
                                       unsigned entry_bytes) {
    uint8_t *at = entries + index * entry_bytes / 4 * 4;
    uint8_t *const last = entries + 4 * (words - 1);

    /* In the entry's own word, those before it stay where they are. */
    const uint32_t staying = MASK(index * entry_bytes % 4 * 8);
    const uint32_t own_word = load_le32(at);
    uint32_t unfinished = (own_word & staying) | (own_word >> 8 * entry_bytes & ~staying);

    if ((last - at) % 8 != 0) { /* an odd number of words follows */
        const uint32_t next = load_le32(at + 4);
        store_le32(at, unfinished | next << (32 - 8 * entry_bytes));
        unfinished = next >> 8 * entry_bytes;
        at += 4;
    }
    ROLLED
    for (; at != last; at += 8) {
        const uint32_t next = load_le32(at + 4), after_next = load_le32(at + 8);
        store_le32(at, unfinished | next << (32 - 8 * entry_bytes));
        store_le32(at + 4, next >> 8 * entry_bytes | after_next << (32 - 8 * entry_bytes));
        unfinished = after_next >> 8 * entry_bytes;
    }
    store_le32(at, unfinished);
}

/* A map has a bit for each of 32 entries, which fill PERIOD(width) words. The kernel marks a word's
 * entries all at once, so their bits lie as far apart in the map as they do in the word. */
#define MAP_ENTRIES 32

static ALWAYS_INLINE uint32_t map_bit(size_t word, size_t place_in_word, unsigned width) {
    return UINT32_C(1) << (place_in_word * PERIOD(width) + word);
}

/* The bits for all entries of word 0. */
#define FIRST_WORD_MARKS(width) (PER_WORD(width) == 2 ? UINT32_C(0x00010001) : UINT32_C(0x01010101))

/* A binary search, in a map that is not 0: each step asks whether the upper half of the words that
 * are still in question has a mark. */
static ALWAYS_INLINE size_t last_marked_word(uint32_t map, unsigned width) {
    size_t word = 0;
    FLATTENED
    for (size_t half = PERIOD(width) / 2; half > 0; half /= 2) {
        const uint32_t upper_half = FIRST_WORD_MARKS(width) * (MASK(half) << half);
        word += (map >> word & upper_half) != 0 ? half : 0;
    }
    return word;
}

/* Likewise, among the entries of that word. */
static ALWAYS_INLINE size_t last_marked_place(uint32_t map, size_t word, unsigned width) {
    const uint32_t marks = map >> word & FIRST_WORD_MARKS(width);
    size_t place = 0;
    FLATTENED
    for (size_t half = PER_WORD(width) / 2; half > 0; half /= 2) {
        place += marks >> (place + half) * PERIOD(width) != 0 ? half : 0;
    }
    return place;
}

/* Step 3. It goes from the last mark to the first, so no entry moves before its turn. Returns
 * whether at least `wanted` entries are left. */
static ALWAYS_INLINE bool remove_marked(uint8_t *entries, size_t wanted, const uint32_t *maps,
                                        unsigned width) {
    const size_t candidates = wanted + CROSS_SPARES(wanted);
    const size_t words = (candidates + PER_WORD(width) - 1) / PER_WORD(width);
    size_t removed = 0;
    ROLLED
    for (size_t i = (candidates + MAP_ENTRIES - 1) / MAP_ENTRIES; i-- > 0;) {
        uint32_t map = maps[i];
        DECLASSIFY(map, "a rejected candidate is thrown away");
        for (; map != 0; removed++) {
            const size_t word = last_marked_word(map, width);
            const size_t place = last_marked_place(map, word, width);
            map ^= map_bit(word, place, width);
            remove_entry(entries, MAP_ENTRIES * i + word * PER_WORD(width) + place, words,
                         4 / PER_WORD(width));
        }
    }
    return removed <= CROSS_SPARES(wanted);
}

static bool has_marks(uint32_t all_maps) {
    DECLASSIFY(all_maps, "a rejected candidate is thrown away");
    return all_maps != 0;
}

/* Steps 2 and 3. This and the next return false if the spare candidates were too few. */
static bool sample_values(uint8_t *u, const uint8_t *candidates) {
    uint32_t maps[CROSS_MOST_MAPS];
    return !has_marks(cross_spread_values(u, maps, candidates)) ||
           remove_marked(u, CROSS_LENGTH, maps, CROSS_VALUE_BITS);
}

static bool sample_exponents(uint8_t *a, const uint8_t *candidates) {
#if CROSS_EXPONENT_BITS == 3
    const uint8_t *end = a + CROSS_EXPONENTS;
    return cross_sieve_triples(a, end, candidates, CROSS_USUAL_EXPONENTS / 32) >= end;
#else
    uint32_t maps[CROSS_MOST_MAPS];
    return !has_marks(cross_spread_exponents(a, maps, candidates)) ||
           remove_marked(a, CROSS_EXPONENTS, maps, CROSS_EXPONENT_BITS);
#endif
}

/* Step 1 for the values. Their lanes may begin in the stream's first block, which the sponge has at
 * hand, and go on through later ones. `first` and `end` count lanes within a block. */
static void copy_value_lanes(struct cross_mask_stream *stream) {
    FLATTENED
    for (size_t block_start = 0; block_start < CROSS_VALUES_END_LANE; block_start += BLOCK_LANES) {
        const size_t lanes_left = CROSS_VALUES_END_LANE - block_start;
        const size_t end = lanes_left < BLOCK_LANES ? lanes_left : BLOCK_LANES;
        const size_t first =
            CROSS_VALUES_FIRST_LANE > block_start ? CROSS_VALUES_FIRST_LANE - block_start : 0;
        if (block_start > 0) {
            sponge_next_block(&stream->sponge, end);
        }
        if (first < end) {
            const size_t copied = block_start + first - CROSS_VALUES_FIRST_LANE;
            sponge_read_lanes(&stream->sponge, first,
                              (uint8_t *)stream->lanes + copied * KECCAK_LANE_BYTES, end - first);
        }
    }
}

/* The values follow the exponents' window, so they begin somewhere in the first lane that is
 * copied. The kernel takes the word in which they do, and skips CROSS_VALUES_FIRST_BIT bits of it.
 */
#define VALUES_FIRST_WORD (CROSS_WINDOW_EXPONENTS % KECCAK_LANE_BYTES / 4)

bool cross_sample_usual_masks(struct cross_exponents *a, struct cross_values *u,
                              struct cross_mask_stream *stream) {
    uint8_t *lanes = (uint8_t *)stream->lanes;
    sponge_next_block(&stream->sponge, u == NULL ? CROSS_EXPONENT_LANES : BLOCK_LANES);
    sponge_read_lanes(&stream->sponge, 0, lanes, CROSS_EXPONENT_LANES);
    if (!sample_exponents(a->entries, lanes)) {
        return false;
    }
    if (u == NULL) {
        return true;
    }
    copy_value_lanes(stream);
    return sample_values((uint8_t *)u->entries, lanes + 4 * VALUES_FIRST_WORD);
}
