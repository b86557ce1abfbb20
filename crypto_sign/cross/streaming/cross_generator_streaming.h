/* Key generation that uses each row of A as it is sampled. */
#ifndef CROSS_GENERATOR_STREAMING_H
#define CROSS_GENERATOR_STREAMING_H

#include "cross_code.h"

struct generator {
    struct cross_reader reader;
    struct cross_group group;
    struct cross_sums sums;
    struct cross_exponents x;
    struct cross_values s;
    cross_value row[CROSS_REDUNDANCY];
};

static ALWAYS_INLINE void begin_generator(struct generator *work) {
    work->group.sums = &work->sums;
    work->group.exponents_are_secret = true;
}

static ALWAYS_INLINE void sample_secret(struct cross_exponents *x,
                                        const uint8_t seed[CROSS_DIGEST_BYTES], size_t tag,
                                        struct cross_reader *reader) {
    cross_reader_open(reader, seed, tag, CROSS_WINDOW_EXPONENTS, 0);
    cross_sample_exponents(x->entries, CROSS_EXPONENTS, reader);
}

static ALWAYS_INLINE void derive_syndrome(struct cross_values *s,
                                          const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                          struct generator *work) {
    cross_value *error = s->entries;
    uint32_t *sums = work->sums.entries;
    cross_begin_code(&work->group, matrix_seed, &work->reader);
    cross_exp_times_plus(s, &work->x, 1, s, &work->group);
    for (size_t j = 0; j < CROSS_REDUNDANCY; j++) {
        sums[j] = error[CROSS_DIMENSION + j];
    }
    for (size_t i = 0; i < CROSS_DIMENSION; i++) {
        uint32_t factor = error[i];
        cross_sample_values(work->row, CROSS_REDUNDANCY, &work->reader);
        for (size_t j = 0; j < CROSS_REDUNDANCY; j++) {
            sums[j] += factor * work->row[j];
        }
    }
    for (size_t j = 0; j < CROSS_REDUNDANCY; j++) {
        error[j] = (cross_value)cross_reduce(sums[j], CROSS_P);
    }
}

static ALWAYS_INLINE void put_syndrome(uint8_t packed[CROSS_S_BYTES], const struct cross_values *s,
                                       struct generator *work) {
    uint8_t *aligned = (uint8_t *)work->sums.entries;
    cross_pack_values(aligned, s, CROSS_REDUNDANCY);
    copy_unaligned(packed, aligned, CROSS_S_BYTES);
}

#endif
