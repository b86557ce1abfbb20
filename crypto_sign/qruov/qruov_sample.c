#include "qruov_sample.h"

#include "declassify.h"

void qruov_open_stream(struct sponge *stream, const uint8_t *first, size_t first_length,
                       const uint8_t *second, size_t second_length) {
    sponge_init(stream, SHAKE256_RATE);
    sponge_absorb(stream, first, first_length);
    sponge_absorb(stream, second, second_length);
    sponge_finish(stream, SPONGE_SHAKE);
}

void qruov_sample(uint8_t *digits, size_t count, size_t budget, struct sponge *stream) {
    sponge_squeeze(stream, digits, count);
    for (size_t i = 0, read = count; i < count; i++) {
        for (; !is_accepted(digits[i] &= QRUOV_Q, QRUOV_Q); read++) {
            if (read >= budget) {
                digits[i] = 0;
            } else {
                sponge_squeeze(stream, &digits[i], 1);
            }
        }
    }
}

void qruov_derive_public_seed(uint8_t public_seed[QRUOV_PUBLIC_SEED_BYTES],
                              const uint8_t sk[QRUOV_SEED_BYTES], struct sponge *stream) {
    qruov_open_stream(stream, sk, QRUOV_SEED_BYTES, (const uint8_t[]){0, 1}, 2);
    sponge_squeeze(stream, public_seed, QRUOV_PUBLIC_SEED_BYTES);
    DECLASSIFY_BYTES(public_seed, QRUOV_PUBLIC_SEED_BYTES, "this seed is part of the public key");
}

void qruov_derive_trapdoor(struct qruov_trapdoor *trapdoor, const uint8_t sk[QRUOV_SEED_BYTES],
                           struct sponge *stream) {
    qruov_open_stream(stream, sk, QRUOV_SEED_BYTES, (const uint8_t[]){0, 0}, 2);
    qruov_sample(trapdoor->digits, QRUOV_B_DIGITS, QRUOV_BUDGET_B, stream);
}

void qruov_sample_target(uint8_t target[QRUOV_OILS], const uint8_t digest[QRUOV_DIGEST_BYTES],
                         const uint8_t salt[QRUOV_SALT_BYTES], struct sponge *stream) {
    qruov_open_stream(stream, digest, QRUOV_DIGEST_BYTES, salt, QRUOV_SALT_BYTES);
    qruov_sample(target, QRUOV_OILS, QRUOV_BUDGET_OILS, stream);
}
