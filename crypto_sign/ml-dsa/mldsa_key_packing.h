/* As mldsa_packing.h, but a byte at a time and in runs of eight. That is for the odd widths of a
 * secret key, where a run by words would be twice as long as for an even one, and little faster. */
#ifndef MLDSA_KEY_PACKING_H
#define MLDSA_KEY_PACKING_H

#include "mldsa_packing.h"
#include "unaligned.h"

struct mldsa_bit_reader {
    const unmerged_byte *bytes;
    uint32_t bits, count;
};

struct mldsa_bit_writer {
    unmerged_byte *bytes;
    uint32_t bits, count;
};

static ALWAYS_INLINE uint32_t mldsa_take(struct mldsa_bit_reader *from, uint32_t width) {
    FLATTENED
    for (uint32_t done = 0; done < width; done += 8) {
        if (from->count < width) {
            from->bits |= (uint32_t)*from->bytes++ << from->count;
            from->count += 8;
        }
    }
    const uint32_t value = from->bits & ((UINT32_C(1) << width) - 1);
    from->bits >>= width;
    from->count -= width;
    return value;
}

static ALWAYS_INLINE void mldsa_put(struct mldsa_bit_writer *to, uint32_t value, uint32_t width) {
    to->bits |= value << to->count;
    to->count += width;
    FLATTENED
    for (uint32_t done = 0; done < width; done += 8) {
        if (to->count >= 8) {
            *to->bytes++ = (uint8_t)to->bits;
            to->bits >>= 8;
            to->count -= 8;
        }
    }
}

static ALWAYS_INLINE void mldsa_unpack_secret(int32_t *poly, const uint8_t *bytes, uint32_t width,
                                              int32_t top) {
    ROLLED
    for (const int32_t *end = poly + MLDSA_N; poly != end; poly += 8, bytes += width) {
        struct mldsa_bit_reader from = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            poly[i] = top - (int32_t)mldsa_take(&from, width);
        }
    }
}

#endif
