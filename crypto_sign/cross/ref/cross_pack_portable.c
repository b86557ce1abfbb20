#include "cross_words.h"

static ALWAYS_INLINE uint32_t load_word(const void *entries, size_t index, unsigned width) {
    if (width > 8 && !is_little_endian()) {
        const uint16_t *pair = (const uint16_t *)entries + 2 * index;
        return pair[0] | (uint32_t)pair[1] << 16;
    }
    return load_le32((const uint8_t *)entries + 4 * index);
}

/* Closes the gaps between the entries in a word. */
static ALWAYS_INLINE uint32_t gather(uint32_t word, unsigned width) {
    if (width == 7) {
        word -= (word & 0xFF00FF00) >> 1;
    } else if (width == 3) {
        word = (word | word >> 5) & 0x003F003F;
    }
    return (word & 0xFFFF) | word >> 16 << STEP(width) / 2;
}

/* Packs `words` of entries behind `filled` < 32 bits that are `waiting`, and returns the bits that
 * are left over. */
static ALWAYS_INLINE uint32_t pack_words(uint8_t *packed, const uint8_t *entries, size_t words,
                                         unsigned width, uint32_t waiting, unsigned filled) {
    FLATTENED
    for (size_t index = 0; index < words; index++) {
        uint32_t bits = gather(load_word(entries, index, width), width);
        size_t at = filled + index * STEP(width);
        waiting |= bits << at % 32;
        if (at % 32 + STEP(width) >= 32) {
            store_le32(packed + at / 32 * 4, waiting);
            waiting = bits >> (32 - at % 32);
        }
    }
    return waiting;
}

/* The first `kept` < 4 bytes at `packed` stay as they are. */
static ALWAYS_INLINE void pack(uint8_t *packed, unsigned kept, const uint8_t *entries, size_t count,
                               unsigned width) {
    const size_t words = count / PER_WORD(width), rest = words % PERIOD(width);
    uint32_t waiting = kept ? load_le32(packed) & MASK(8 * kept) : 0;
    ROLLED
    for (size_t periods = words / PERIOD(width); periods > 0; periods--) {
        waiting = pack_words(packed, entries, PERIOD(width), width, waiting, 8 * kept);
        packed += PERIOD(width) * STEP(width) / 8;
        entries += PERIOD(width) * 4;
    }
    uint64_t last = pack_words(packed, entries, rest, width, waiting, 8 * kept);
    const size_t at = 8 * kept + rest * STEP(width), odd = count % PER_WORD(width) * width;
    if (odd != 0) {
        last |= (uint64_t)(gather(load_word(entries, rest, width), width) & MASK(odd)) << at % 32;
    }
    unmerged_byte *tail = packed + at / 32 * 4;
    for (size_t done = 0; done < at % 32 + odd; done += 8) {
        *tail++ = (uint8_t)(last >> done);
    }
}

void cross_pack_y(uint8_t *packed, const uint8_t *entries) {
    pack(packed, 0, entries, CROSS_LENGTH, CROSS_VALUE_BITS);
}

void cross_pack_s(uint8_t *packed, const uint8_t *entries) {
    pack(packed, 0, entries, CROSS_REDUNDANCY, CROSS_VALUE_BITS);
}

void cross_pack_d(uint8_t *packed, const uint8_t *entries) {
    pack(packed, CROSS_S_BYTES % 4, entries, CROSS_EXPONENTS, CROSS_EXPONENT_BITS);
}
