/* Key generation with the whole of A at hand. */
#ifndef CROSS_GENERATOR_AVX2_H
#define CROSS_GENERATOR_AVX2_H

#include "cross_code_avx2.h"
#include "cross_sample_avx2.h"

struct generator {
    union { /* the key is expanded before the code */
        struct cross_reader reader;
        struct cross_code code;
    };
    struct cross_exponents x;
    struct cross_values s;
};

static ALWAYS_INLINE void begin_generator(struct generator *work) {
    (void)work;
}

/* Leaves x to be lifted. */
static ALWAYS_INLINE void sample_secret(struct cross_exponents *x,
                                        const uint8_t seed[CROSS_DIGEST_BYTES], size_t tag,
                                        struct cross_reader *reader) {
    cross_squeeze_windows(reader->words, CROSS_WINDOW_EXPONENTS, seed, tag);
    memset(x, 0, sizeof *x);
    (void)cross_sample_exponents(x->entries + CROSS_LIFTED, CROSS_EXPONENTS, reader->words,
                                 CROSS_WINDOW_EXPONENTS);
}

static ALWAYS_INLINE void derive_syndrome(struct cross_values *s,
                                          const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                          struct generator *work) {
    cross_expand_code(&work->code, matrix_seed);
    cross_lift(&work->x, &work->code);
    cross_exp_times_plus(s, &work->x, 1, s, &work->code);
    cross_syndrome(s, 0, &work->code);
}

static ALWAYS_INLINE void put_syndrome(uint8_t packed[CROSS_S_BYTES], const struct cross_values *s,
                                       struct generator *work) {
    (void)work;
    uint8_t padded[CROSS_S_BYTES + CROSS_SLACK];
    cross_pack_values(padded, s, CROSS_REDUNDANCY);
    memcpy(packed, padded, CROSS_S_BYTES);
}

#endif
