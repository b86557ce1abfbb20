/* Lists of small numbers as bytes, low bits first (FIPS 204, section 7.1). A *run* of them fills
 * whole words or bytes, so in a flattened loop over one, every test here is decided at compile
 * time. Widths are of up to 24 bits. */
#ifndef MLDSA_PACKING_H
#define MLDSA_PACKING_H

#include "mldsa_rounding.h"
#include "sponge.h"

/* A Cortex-M4 takes longer for STRD than for two stores, so there they are not to be merged. */
#if defined(__ARM_ARCH_7EM__) && defined(__GNUC__)
typedef volatile int32_t mldsa_unmerged;
#else
typedef int32_t mldsa_unmerged;
#endif

/* These go a word at a time, for the even widths. Where size counts most no loop is flattened, so a
 * run can be long, and the reader does better to take the bytes that each number lies in. For the
 * widths that occur, those are never more than its width needs. */
#ifdef __OPTIMIZE_SIZE__
#define MLDSA_RUN MLDSA_HALF
#else
#define MLDSA_RUN 16
#endif
#define MLDSA_RUN_BYTES(width) (MLDSA_RUN / 8 * (width))

struct mldsa_word_reader {
    const uint8_t *bytes;
    uint32_t bits, count;
};

struct mldsa_word_writer {
    uint8_t *bytes;
    uint32_t bits, count;
};

static ALWAYS_INLINE uint32_t mldsa_read(struct mldsa_word_reader *from, uint32_t width) {
#ifdef __OPTIMIZE_SIZE__
    const uint8_t *at = from->bytes + from->count / 8;
    uint32_t value = at[0] | (width > 8 ? (uint32_t)at[1] << 8 : 0);
    value = (value | (width > 16 ? (uint32_t)at[2] << 16 : 0)) >> from->count % 8;
    from->count += width;
#else
    uint32_t value = from->bits;
    if (from->count < width) {
        const uint32_t word = load_le32(from->bytes);
        value |= word << from->count;
        from->bits = word >> (width - from->count);
        from->bytes += 4;
        from->count += 32;
    } else {
        from->bits >>= width;
    }
    from->count -= width;
#endif
    return value & ((UINT32_C(1) << width) - 1);
}

static ALWAYS_INLINE void mldsa_write(struct mldsa_word_writer *to, uint32_t value,
                                      uint32_t width) {
    to->bits |= value << to->count;
    to->count += width;
    if (to->count >= 32) {
        store_le32(to->bytes, to->bits);
        to->bytes += 4;
        to->count -= 32;
        to->bits = value >> (width - to->count);
    }
}

/* BitUnpack (Algorithm 19): `top` less each number, times `scale`. */
static ALWAYS_INLINE void mldsa_unpack(mldsa_unmerged *restrict poly, const uint8_t *restrict bytes,
                                       uint32_t width, int32_t top, int32_t scale) {
    ROLLED
    for (size_t left = MLDSA_N / MLDSA_RUN; left > 0; left--, poly += MLDSA_RUN) {
        struct mldsa_word_reader from = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            poly[i] = top - (int32_t)mldsa_read(&from, width) * scale;
        }
        bytes += MLDSA_RUN_BYTES(width);
    }
}

/* BitPack (Algorithm 17). */
static ALWAYS_INLINE void mldsa_pack(uint8_t *restrict bytes, const int32_t *restrict poly,
                                     uint32_t width, int32_t top) {
    ROLLED
    for (const int32_t *end = poly + MLDSA_N; poly != end; poly += MLDSA_RUN) {
        struct mldsa_word_writer to = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            mldsa_write(&to, (uint32_t)(top - poly[i]), width);
        }
        bytes = to.bytes;
    }
}

#define mldsa_transform_t1 MLDSA_NAME(transform_t1)
#define mldsa_absorb_high_bits MLDSA_NAME(absorb_high_bits)

/* The NTT of a row of t1. */
void mldsa_transform_t1(int32_t poly[MLDSA_N], const uint8_t *pk, size_t row);

/* w1Encode (Algorithm 28) of a polynomial of w. The room may be the polynomial itself. */
void mldsa_absorb_high_bits(struct sponge *sponge, const int32_t w[MLDSA_N],
                            uint8_t room[MLDSA_BYTES(W1)]);

#endif
