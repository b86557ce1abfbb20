/* The fast way to sample a round's two masks, the exponents a and the values u. Its stream has a
 * window of fixed size for each: CROSS_WINDOW_EXPONENTS bytes, and then CROSS_WINDOW_VALUES.
 * Usually so few candidates are rejected that a fixed number at the start of each window is enough.
 * If not, the caller starts again with the general samplers of cross_sample.h. */
#ifndef CROSS_MASKS_H
#define CROSS_MASKS_H

#include "cross_hash.h"
#include "cross_vectors.h"

#define cross_sample_usual_masks CROSS_NAME(sample_usual_masks)

#define CROSS_LANES_FOR(bits) (((bits) + 63) / 64)

/* How many candidates are looked at for the exponents. Of three bits, one in eight is rejected, and
 * 32 more than the mean are nearly always enough. The kernel takes them in groups of 32. */
#define CROSS_USUAL_EXPONENTS                                                                      \
    (CROSS_EXPONENT_BITS == 3 ? (CROSS_EXPONENTS * 8 / 7 + 63) / 32 * 32                           \
                              : CROSS_EXPONENTS + CROSS_SPARE_EXPONENTS)

/* The lanes of the stream that hold those candidates: the first CROSS_EXPONENT_LANES for the
 * exponents, and for the values those from the first lane up to the end lane. */
#define CROSS_EXPONENT_LANES CROSS_LANES_FOR(CROSS_USUAL_EXPONENTS *CROSS_EXPONENT_BITS)
#define CROSS_VALUES_FIRST_LANE (CROSS_WINDOW_EXPONENTS / KECCAK_LANE_BYTES)
#define CROSS_VALUES_END_LANE                                                                      \
    CROSS_LANES_FOR(8 * CROSS_WINDOW_EXPONENTS + CROSS_USUAL_VALUES * CROSS_VALUE_BITS)
#define CROSS_VALUE_LANES (CROSS_VALUES_END_LANE - CROSS_VALUES_FIRST_LANE)

struct cross_mask_stream {
    struct sponge sponge;
    /* Either vector's lanes, and one more, since the kernels read a little past the end. */
    _Alignas(4) uint8_t lanes[CROSS_VALUE_LANES + 1][KECCAK_LANE_BYTES];
};

/* After the sponge has absorbed its input. `u` may be NULL. Returns false if too many candidates
 * were rejected, and then the stream is used up. */
bool cross_sample_usual_masks(struct cross_exponents *a, struct cross_values *u,
                              struct cross_mask_stream *stream);

#endif
