#include "cross_words.h"

/* Closes the gaps between the entries in word `index`. */
static ALWAYS_INLINE uint32_t gather(const void *entries, size_t index, unsigned width) {
    if (width > 8) {
        const uint16_t *pair = (const uint16_t *)entries + 2 * index;
        return pair[0] | (uint32_t)pair[1] << width;
    }
    uint32_t word = load_le32((const uint8_t *)entries + 4 * index), odd = word & 0xFF00FF00;
    word = width == 7 ? word - (odd >> 1)
                      : (word | word >> (8 - width)) & 0x00010001 * MASK(2 * width);
    return (word & 0xFFFF) | word >> 16 << 2 * width;
}

/* Packs `words` of entries behind `filled` < 32 bits that are `waiting`, and returns the bits that
 * are left over. */
static ALWAYS_INLINE uint32_t pack_words(uint8_t *packed, const uint8_t *entries, size_t words,
                                         unsigned width, uint32_t waiting, unsigned filled) {
    FLATTENED
    for (size_t index = 0; index < words; index++) {
        uint32_t bits = gather(entries, index, width);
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
        last |= (uint64_t)(gather(entries, rest, width) & MASK(odd)) << at % 32;
    }
    lone_byte *tail = packed + at / 32 * 4;
    for (size_t done = 0; done < at % 32 + odd; done += 8) {
        *tail++ = (uint8_t)(last >> done);
    }
}

static ALWAYS_INLINE uint32_t unpack_words(uint8_t *entries, const uint8_t *packed, size_t words,
                                           unsigned width, uint32_t modulus) {
    uint32_t wrong = 0;
    FLATTENED
    for (size_t index = 0; index < words; index++) {
        wrong |= spread(entries, index, cross_bits_at(packed, index * STEP(width)), width, modulus);
    }
    return wrong;
}

static ALWAYS_INLINE bool unpack(uint8_t *entries, size_t count, const uint8_t *packed,
                                 unsigned width, uint32_t modulus) {
    _Alignas(4) uint8_t copy[CROSS_Y_BYTES + 12];
    const size_t bits = count * width, words = (bits + STEP(width) - 1) / STEP(width);
    memset(copy + bits / 32 * 4, 0, 12);
    copy_unaligned(copy, packed, CROSS_BYTES_FOR(bits));
    uint32_t wrong = cross_bits_at(copy, bits) & 0xFF;
    packed = copy;
    ROLLED
    for (size_t periods = words / PERIOD(width); periods > 0; periods--) {
        wrong |= unpack_words(entries, packed, PERIOD(width), width, modulus);
        packed += PERIOD(width) * STEP(width) / 8;
        entries += PERIOD(width) * 4;
    }
    return (wrong | unpack_words(entries, packed, words % PERIOD(width), width, modulus)) == 0;
}

void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count) {
    const uint8_t *entries = (const uint8_t *)values->entries;
    if (count == CROSS_LENGTH) {
        pack(packed, 0, entries, CROSS_LENGTH, CROSS_VALUE_BITS);
    } else {
        pack(packed, 0, entries, CROSS_REDUNDANCY, CROSS_VALUE_BITS);
    }
}

void cross_pack_exponents(uint8_t *committed, const struct cross_exponents *exponents) {
    pack(committed + CROSS_COMMITTED_AT_D / 4 * 4, CROSS_COMMITTED_AT_D % 4, exponents->entries,
         CROSS_EXPONENTS, CROSS_EXPONENT_BITS);
}

bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed) {
    uint8_t *entries = (uint8_t *)values->entries;
    return count == CROSS_LENGTH
               ? unpack(entries, CROSS_LENGTH, packed, CROSS_VALUE_BITS, CROSS_P)
               : unpack(entries, CROSS_REDUNDANCY, packed, CROSS_VALUE_BITS, CROSS_P);
}

bool cross_unpack_exponents(struct cross_exponents *exponents,
                            const uint8_t packed[CROSS_D_BYTES]) {
    return unpack(exponents->entries, CROSS_EXPONENTS, packed, CROSS_EXPONENT_BITS, CROSS_Z);
}
