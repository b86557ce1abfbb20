/* Key generation: the public key has s = syn(exp(x)). Each row of A is used as it is sampled. */
#include "cross_keygen.h"

#include "cross_code.h"
#include "declassify.h"
#include "randombytes.h"
#include "wipe_stack.h"

struct generator {
    struct cross_reader reader;
    struct cross_group group;
    struct cross_sums sums;
    struct cross_exponents x;
    struct cross_values error;
    cross_value row[CROSS_REDUNDANCY];
};

void cross_expand_key(struct cross_exponents *x, uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                      const uint8_t sk[CRYPTO_SECRETKEYBYTES], struct cross_reader *reader) {
    uint8_t *secret_seed = reader->words;
    cross_open_stream(&reader->sponge, sk, CROSS_TAG_KEY);
    sponge_squeeze(&reader->sponge, secret_seed, CROSS_DIGEST_BYTES);
    sponge_squeeze(&reader->sponge, matrix_seed, CROSS_DIGEST_BYTES);
    DECLASSIFY_BYTES(matrix_seed, CROSS_DIGEST_BYTES, "this seed is part of the public key");
    cross_reader_open(reader, secret_seed, CROSS_TAG_SECRET, CROSS_WINDOW_EXPONENTS, 0);
    cross_sample_exponents(x->entries, CROSS_EXPONENTS, reader);
}

static NOINLINE void derive_public_key(uint8_t *pk, const uint8_t *sk, struct generator *work) {
    cross_value *error = work->error.entries;
    uint32_t *sums = work->sums.entries;
    work->group.sums = &work->sums;
    work->group.exponents_are_secret = true;
    cross_expand_key(&work->x, pk, sk, &work->reader);
    cross_begin_code(&work->group, pk, &work->reader);
    cross_exp_times_plus(&work->error, &work->x, 1, &work->error, &work->group);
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
    cross_pack_values(pk + CROSS_DIGEST_BYTES, &work->error, CROSS_REDUNDANCY);
}

#include "cross_keypair.h"
