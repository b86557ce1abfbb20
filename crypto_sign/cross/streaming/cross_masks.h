/* A round's masks, when few candidates are rejected. Then it is known beforehand which lanes of the
 * stream hold them, and where in those each candidate is. */
#ifndef CROSS_MASKS_H
#define CROSS_MASKS_H

#include "cross_hash.h"
#include "cross_vectors.h"

#define cross_sample_usual_masks CROSS_NAME(sample_usual_masks)

#define CROSS_LANES_FOR(bits) (((bits) + 63) / 64)

/* Of three bits, one candidate in eight is rejected. 32 more than the mean are nearly always
 * enough, and fill three words. */
#define CROSS_USUAL_EXPONENTS                                                                      \
    (CROSS_EXPONENT_BITS == 3 ? (CROSS_EXPONENTS * 8 / 7 + 63) / 32 * 32                           \
                              : CROSS_EXPONENTS + CROSS_SPARE_EXPONENTS)

/* The exponents are in the lanes before the first of these, and the values between the others. */
#define CROSS_EXPONENT_LANES CROSS_LANES_FOR(CROSS_USUAL_EXPONENTS *CROSS_EXPONENT_BITS)
#define CROSS_VALUES_FIRST_LANE (CROSS_WINDOW_EXPONENTS / KECCAK_LANE_BYTES)
#define CROSS_VALUES_END_LANE                                                                      \
    CROSS_LANES_FOR(8 * CROSS_WINDOW_EXPONENTS + CROSS_USUAL_VALUES * CROSS_VALUE_BITS)

struct cross_mask_stream {
    struct sponge sponge;
    /* Either vector's lanes, and the slack that cross_bits_at reads. */
    _Alignas(
        4) uint8_t lanes[CROSS_VALUES_END_LANE - CROSS_VALUES_FIRST_LANE + 1][KECCAK_LANE_BYTES];
};

/* After the sponge has absorbed its input. `u` may be NULL. Returns false if too many candidates
 * were rejected, and then the stream is spoilt. */
bool cross_sample_usual_masks(struct cross_exponents *a, struct cross_values *u,
                              struct cross_mask_stream *stream);

#endif
