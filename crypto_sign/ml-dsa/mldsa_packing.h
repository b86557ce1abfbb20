/* Lists of small numbers as bytes, low bits first (FIPS 204, section 7.1). Eight numbers fill whole
 * bytes, so in a flattened loop over eight every test here is decided at compile time. */
#ifndef MLDSA_PACKING_H
#define MLDSA_PACKING_H

#include "mldsa_rounding.h"
#include "sponge.h"
#include "unaligned.h"

struct mldsa_bit_reader {
    const unmerged_byte *bytes;
    uint32_t bits, count;
};

struct mldsa_bit_writer {
    unmerged_byte *bytes;
    uint32_t bits, count;
};

/* Both are for widths of up to 24 bits. */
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

/* BitUnpack (Algorithm 19): `top` less each number, times `scale`. */
static ALWAYS_INLINE void mldsa_unpack(int32_t *poly, const uint8_t *bytes, uint32_t width,
                                       int32_t top, int32_t scale) {
    ROLLED
    for (const int32_t *end = poly + MLDSA_N; poly != end; poly += 8, bytes += width) {
        struct mldsa_bit_reader from = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            poly[i] = top - (int32_t)mldsa_take(&from, width) * scale;
        }
    }
}

/* BitPack (Algorithm 17). */
static ALWAYS_INLINE void mldsa_pack(uint8_t *bytes, const int32_t *poly, uint32_t width,
                                     int32_t top) {
    ROLLED
    for (const int32_t *end = poly + MLDSA_N; poly != end; poly += 8, bytes += width) {
        struct mldsa_bit_writer to = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            mldsa_put(&to, (uint32_t)(top - poly[i]), width);
        }
    }
}

#define mldsa_unpack_response MLDSA_NAME(unpack_response)
#define mldsa_absorb_high_bits MLDSA_NAME(absorb_high_bits)

/* A polynomial of z or of y. */
void mldsa_unpack_response(int32_t *poly, const uint8_t *bytes);

/* w1Encode (Algorithm 28) of a polynomial of w. The room may be the polynomial itself. */
void mldsa_absorb_high_bits(struct sponge *sponge, const int32_t w[MLDSA_N],
                            uint8_t room[MLDSA_BYTES(W1)]);

#endif
