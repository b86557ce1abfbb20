/* Key generation: the public key has s = syn(exp(x)). */
#include "cross_generator.h"
#include "declassify.h"
#include "randombytes.h"
#include "wipe_stack.h"

/* KeyGen, lines 2 and 5. With the matrices, this is ExpandSK. */
void cross_expand_key(struct cross_exponents *x, uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                      const uint8_t sk[CRYPTO_SECRETKEYBYTES], struct cross_reader *reader) {
    uint8_t *secret_seed = reader->words;
    cross_open_stream(&reader->sponge, sk, CROSS_TAG_KEY);
    sponge_squeeze(&reader->sponge, secret_seed, CROSS_DIGEST_BYTES);
    sponge_squeeze(&reader->sponge, matrix_seed, CROSS_DIGEST_BYTES);
    DECLASSIFY_BYTES(matrix_seed, CROSS_DIGEST_BYTES, "this seed is part of the public key");
    sample_secret(x, secret_seed, CROSS_TAG_SECRET, reader);
}

/* KeyGen, lines 2 to 8. */
static NOINLINE void derive_public_key(uint8_t *pk, const uint8_t *sk, struct generator *work) {
    struct cross_values *s = &work->s;
    begin_generator(work);
    cross_expand_key(&work->x, pk + CROSS_AT_MATRIX_SEED, sk, &work->reader);
    derive_syndrome(s, pk + CROSS_AT_MATRIX_SEED, work);
    put_syndrome(pk + CROSS_AT_SYNDROME, s, work);
}

/* KeyGen (Algorithm 1). */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, CRYPTO_SECRETKEYBYTES) != 0) {
        wipe(pk, CRYPTO_PUBLICKEYBYTES);
        wipe(sk, CRYPTO_SECRETKEYBYTES);
        return -1;
    }
    struct generator work;
    memset(&work, 0, sizeof work);
    derive_public_key(pk, sk, &work);
    wipe(&work, sizeof work);
    wipe_stack();
    return 0;
}
