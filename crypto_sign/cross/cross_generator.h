/* What cross_keygen.c asks of the loops. They define struct generator, with the exponents `x`, a
 * vector `s` and a `reader`, and struct cross_reader, with a `sponge` and room for a seed in
 * `words`. */
#ifndef CROSS_GENERATOR_H
#define CROSS_GENERATOR_H

#include "cross_keygen.h"
#include "inlining.h"

struct cross_values;
struct generator;

/* The generator is zeros before this. */
static ALWAYS_INLINE void begin_generator(struct generator *work);

/* KeyGen, line 5. Draws x from the stream of a seed and a tag. The seed may be in the reader's
 * words. */
static ALWAYS_INLINE void sample_secret(struct cross_exponents *x,
                                        const uint8_t seed[CROSS_DIGEST_BYTES], size_t tag,
                                        struct cross_reader *reader);

/* KeyGen, lines 3, 4, 6 and 7. Expands the matrices, and sets `s`, which is zeros, to
 * syn(exp(x)). */
static ALWAYS_INLINE void derive_syndrome(struct cross_values *s,
                                          const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                          struct generator *work);

/* Packs it, and writes nothing behind it. */
static ALWAYS_INLINE void put_syndrome(uint8_t packed[CROSS_S_BYTES], const struct cross_values *s,
                                       struct generator *work);

#ifdef CROSS_AVX2
#include "cross_generator_avx2.h"
#else
#include "cross_generator_streaming.h"
#endif

#endif
