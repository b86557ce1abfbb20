#include "cross_masks.h"

#include "cross_words.h"
#include "declassify.h"

#define BLOCK_LANES (CROSS_RATE / KECCAK_LANE_BYTES)

_Static_assert(CROSS_USUAL_EXPONENTS *CROSS_EXPONENT_BITS <= 8 * CROSS_WINDOW_EXPONENTS &&
                   CROSS_USUAL_VALUES * CROSS_VALUE_BITS <= 8 * CROSS_WINDOW_VALUES,
               "the usual candidates lie within their windows");
_Static_assert(CROSS_EXPONENT_LANES <= BLOCK_LANES &&
                   CROSS_EXPONENT_LANES <= CROSS_VALUES_END_LANE - CROSS_VALUES_FIRST_LANE,
               "the exponents are in the first block, and take less room than the values");

/* Moves the bytes behind an entry of `size` bytes down over it. */
static ALWAYS_INLINE void drop_entry(uint8_t *entries, size_t index, size_t words, unsigned size) {
    uint8_t *at = entries + index * size / 4 * 4, *const last = entries + 4 * (words - 1);
    const uint32_t below = MASK(index * size % 4 * 8), first = load_le32(at);
    uint32_t waiting = (first & below) | (first >> 8 * size & ~below);
    if ((last - at) % 8 != 0) {
        const uint32_t next = load_le32(at + 4);
        store_le32(at, waiting | next << (32 - 8 * size));
        waiting = next >> 8 * size;
        at += 4;
    }
    ROLLED
    for (; at != last; at += 8) {
        const uint32_t next = load_le32(at + 4), after = load_le32(at + 8);
        store_le32(at, waiting | next << (32 - 8 * size));
        store_le32(at + 4, next >> 8 * size | after << (32 - 8 * size));
        waiting = after >> 8 * size;
    }
    store_le32(at, waiting);
}

/* Drops the candidates that the maps name, the last first. Returns whether `count` are left. */
static ALWAYS_INLINE bool drop_rejected(uint8_t *entries, size_t count, const uint32_t *maps,
                                        unsigned width) {
    const size_t total = count + CROSS_SPARES(count);
    const uint32_t firsts = width > 8 ? 0x00010001 : 0x01010101;
    size_t dropped = 0;
    ROLLED
    for (size_t period = (total + 31) / 32; period-- > 0;) {
        uint32_t map = maps[period];
        DECLASSIFY(map, "a rejected candidate is thrown away");
        for (; map != 0; dropped++) {
            size_t word = 0, part = 0;
            FLATTENED
            for (size_t step = PERIOD(width) / 2; step > 0; step /= 2) {
                word += (map >> word & firsts * (MASK(step) << step)) != 0 ? step : 0;
            }
            FLATTENED
            for (size_t step = PER_WORD(width) / 2; step > 0; step /= 2) {
                part += (map >> word & firsts) >> (part + step) * PERIOD(width) != 0 ? step : 0;
            }
            map ^= UINT32_C(1) << (part * PERIOD(width) + word);
            drop_entry(entries, 32 * period + word * PER_WORD(width) + part,
                       (total + PER_WORD(width) - 1) / PER_WORD(width), 4 / PER_WORD(width));
        }
    }
    return dropped <= CROSS_SPARES(count);
}

static bool is_any(uint32_t rejections) {
    DECLASSIFY(rejections, "a rejected candidate is thrown away");
    return rejections != 0;
}

static bool sample_values(uint8_t *u, const uint8_t *words) {
    uint32_t maps[CROSS_MOST_MAPS];
    return !is_any(cross_spread_values(u, maps, words)) ||
           drop_rejected(u, CROSS_LENGTH, maps, CROSS_VALUE_BITS);
}

static bool sample_exponents(uint8_t *a, const uint8_t *words) {
#if CROSS_EXPONENT_BITS == 3
    return cross_sieve_triples(a, a + CROSS_EXPONENTS, words, CROSS_USUAL_EXPONENTS / 32) >=
           a + CROSS_EXPONENTS;
#else
    uint32_t maps[CROSS_MOST_MAPS];
    return !is_any(cross_spread_exponents(a, maps, words)) ||
           drop_rejected(a, CROSS_EXPONENTS, maps, CROSS_EXPONENT_BITS);
#endif
}

/* The stream is in its first block. */
static void read_value_lanes(struct cross_mask_stream *stream) {
    FLATTENED
    for (size_t start = 0; start < CROSS_VALUES_END_LANE; start += BLOCK_LANES) {
        const size_t left = CROSS_VALUES_END_LANE - start;
        const size_t end = left < BLOCK_LANES ? left : BLOCK_LANES;
        const size_t first = CROSS_VALUES_FIRST_LANE > start ? CROSS_VALUES_FIRST_LANE - start : 0;
        if (start > 0) {
            sponge_next_block(&stream->sponge, end);
        }
        if (first < end) {
            sponge_read_lanes(&stream->sponge, first,
                              (uint8_t *)stream->lanes +
                                  (start + first - CROSS_VALUES_FIRST_LANE) * KECCAK_LANE_BYTES,
                              end - first);
        }
    }
}

bool cross_sample_usual_masks(struct cross_exponents *a, struct cross_values *u,
                              struct cross_mask_stream *stream) {
    uint8_t *words = (uint8_t *)stream->lanes;
    sponge_next_block(&stream->sponge, u == NULL ? CROSS_EXPONENT_LANES : BLOCK_LANES);
    sponge_read_lanes(&stream->sponge, 0, words, CROSS_EXPONENT_LANES);
    if (!sample_exponents(a->entries, words)) {
        return false;
    }
    if (u == NULL) {
        return true;
    }
    read_value_lanes(stream);
    return sample_values((uint8_t *)u->entries, words + CROSS_WINDOW_EXPONENTS % 8 / 4 * 4);
}
