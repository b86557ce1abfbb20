/* ML-DSA.KeyGen_internal (Algorithm 6). The secrets go straight into the key, and t follows from
 * there a row at a time. */
#include "mldsa_keygen.h"

#include "declassify.h"
#include "mldsa_matrix.h"
#include "mldsa_message.h"
#include "randombytes.h"
#include "wipe_stack.h"

#define EACH_BYTE(value) (UINT32_C(0x01010101) * (value))
#define BOUND (MLDSA_ETA == 2 ? 15 : 9) /* of a half byte that is accepted */

struct sampler {
    struct sponge stream;
    _Alignas(4) uint8_t seed[MLDSA_DIGEST_BYTES + 2], bytes[MLDSA_N / 2],
        accepted[MLDSA_N + 2 * KECCAK_LANE_BYTES];
};

#define KEPT_SECRETS (MLDSA_KEEPS ? MLDSA_COLUMNS : 1)

struct generator {
    int32_t words[MLDSA_WORDS(KEPT_SECRETS + 1)]; /* their NTTs, and then a row's sum */
    union {
        struct mldsa_matrix matrix;
        struct sponge sponge;
    };
};

/* Appends those of a word's half bytes that are below the bound, and may write one more. */
static ALWAYS_INLINE uint8_t *accept(uint8_t *to, uint32_t word) {
    const uint32_t halves[2] = {word & EACH_BYTE(15), word >> 4 & EACH_BYTE(15)};
    uint32_t even = (EACH_BYTE(15 + BOUND) - halves[0]) >> 4 & EACH_BYTE(1),
             odd = (EACH_BYTE(15 + BOUND) - halves[1]) >> 4 & EACH_BYTE(1);
    DECLASSIFY(even, "a rejected candidate is thrown away");
    DECLASSIFY(odd, "a rejected candidate is thrown away");
    FLATTENED
    for (size_t i = 0; i < 8; i++) {
        *to = (uint8_t)(halves[i % 2] >> i / 2 * 8);
        to += (uint8_t)((i % 2 ? odd : even) >> i / 2 * 8);
#ifdef __GNUC__
        __asm__(""
                : "+r"(to)); /* or gcc would work out all eight addresses first, and spill them */
#endif
    }
    return to;
}

/* CoeffFromHalfByte (Algorithm 15) gives eta less what the key holds. Below 15, 13 x / 64 is x / 5.
 */
static ALWAYS_INLINE uint32_t encode_four(uint32_t word) {
    if (MLDSA_ETA == 2) {
        word -= 5 * (13 * word >> 6 & EACH_BYTE(3));
    }
    word = (word | word >> (8 - MLDSA_S_BITS)) & UINT32_C(0x10001) * ((1 << 2 * MLDSA_S_BITS) - 1);
    return (word | word >> (16 - 2 * MLDSA_S_BITS)) & ((UINT32_C(1) << 4 * MLDSA_S_BITS) - 1);
}

/* RejBoundedPoly (Algorithm 31). It squeezes no lane that it can do without. */
static NOINLINE void sample_secret(uint8_t *packed, size_t index, struct sampler *sampler) {
    store_le16(sampler->seed + MLDSA_DIGEST_BYTES, (uint16_t)index);
    mldsa_begin_hash(&sampler->stream, sampler->seed, sizeof sampler->seed);
    sponge_finish(&sampler->stream, SPONGE_SHAKE);
    for (uint8_t *next = sampler->accepted, *end = next + MLDSA_N; next < end;) {
        const size_t length = ((size_t)(end - next) + 15) / 16 * KECCAK_LANE_BYTES;
        sponge_squeeze(&sampler->stream, sampler->bytes, length);
        ROLLED
        for (size_t at = 0; at < length; at += 4) {
            next = accept(next, load_le32(sampler->bytes + at));
        }
    }
    ROLLED
    for (size_t at = 0; at < MLDSA_N; at += 8, packed += MLDSA_S_BITS) {
        struct mldsa_bit_writer to = {packed, 0, 0};
        mldsa_put(&to, encode_four(load_le32(sampler->accepted + at)), 4 * MLDSA_S_BITS);
        mldsa_put(&to, encode_four(load_le32(sampler->accepted + at + 4)), 4 * MLDSA_S_BITS);
    }
}

/* Lines 1 and 4. */
static NOINLINE void expand_seed(uint8_t *sk, const uint8_t *seed, struct sampler *sampler) {
    mldsa_begin_hash(&sampler->stream, seed, CRYPTO_SEEDBYTES);
    sponge_absorb(&sampler->stream, (const uint8_t[]){MLDSA_ROWS, MLDSA_COLUMNS}, 2);
    mldsa_end_hash(sk, MLDSA_SEED_BYTES, &sampler->stream);
    DECLASSIFY_BYTES(sk, MLDSA_SEED_BYTES, "rho goes into the public key");
    sponge_squeeze(&sampler->stream, sampler->seed, MLDSA_DIGEST_BYTES);
    sponge_squeeze(&sampler->stream, sk + MLDSA_AT_K, MLDSA_SEED_BYTES);
    for (size_t index = 0; index < MLDSA_SECRETS; index++) {
        sample_secret(sk + MLDSA_AT_S(index), index, sampler);
    }
}

static NOINLINE void sample_secrets(uint8_t *sk, const uint8_t *seed) {
    struct sampler sampler;
    expand_seed(sk, seed, &sampler);
    wipe(&sampler, sizeof sampler);
    wipe_stack();
}

static NOINLINE void transform_secret(int32_t *secret, const uint8_t *packed) {
    mldsa_unpack_secret(secret, packed, MLDSA_S_BITS, MLDSA_ETA);
    mldsa_ntt(secret);
}

/* Adds s2 to a row of A s1, and writes the high bits and the low ones. */
static NOINLINE void split_row(uint8_t *t1, uint8_t *t0, const int32_t *sum, const uint8_t *s2) {
    ROLLED
    for (const int32_t *end = sum + MLDSA_N; sum != end; sum += 8) {
        struct mldsa_bit_reader from = {s2, 0, 0};
        struct mldsa_bit_writer highs = {t1, 0, 0}, lows = {t0, 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            uint32_t low;
            const int32_t t = sum[i] + MLDSA_ETA - (int32_t)mldsa_take(&from, MLDSA_S_BITS);
            mldsa_put(&highs, mldsa_round(t, &low), MLDSA_T1_BITS);
            mldsa_put(&lows, low, MLDSA_T0_BITS);
        }
        s2 += MLDSA_S_BITS, t1 += MLDSA_T1_BITS, t0 += MLDSA_T0_BITS;
    }
}

/* Lines 5 to 9. */
static NOINLINE void derive_t(uint8_t *pk, uint8_t *sk, struct generator *work) {
    int32_t *sum = work->words + MLDSA_N * KEPT_SECRETS;
    memcpy(pk, sk, MLDSA_SEED_BYTES);
    mldsa_open_matrix(&work->matrix, pk);
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        memset(sum, 0, MLDSA_POLY_BYTES);
        for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
            int32_t *secret = work->words + MLDSA_KEEPS * MLDSA_N * column;
            if (row == 0 || !MLDSA_KEEPS) {
                transform_secret(secret, sk + MLDSA_AT_S(column));
            }
            mldsa_open_entry(&work->matrix, row, column);
            mldsa_add_entry(&work->matrix, sum, secret, MLDSA_N);
        }
        mldsa_inverse_ntt(sum);
        split_row(pk + MLDSA_AT_T1(row), sk + MLDSA_AT_T0(row), sum,
                  sk + MLDSA_AT_S(MLDSA_COLUMNS + row));
    }
    DECLASSIFY_BYTES(pk, CRYPTO_PUBLICKEYBYTES, "it is the public key");
    mldsa_hash_key(sk + MLDSA_AT_TR, pk, &work->sponge);
}

NOINLINE void mldsa_complete_keys(uint8_t *pk, uint8_t *sk) {
    struct generator work;
    derive_t(pk, sk, &work);
    wipe(&work, sizeof work);
    wipe_stack();
}

int crypto_sign_keypair_from_seed(uint8_t *pk, uint8_t *sk, const uint8_t seed[CRYPTO_SEEDBYTES]) {
    sample_secrets(sk, seed);
    mldsa_complete_keys(pk, sk);
    return 0;
}

/* The seed waits where t0 is to go. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t *seed = sk + MLDSA_AT_T0(0);
    if (randombytes(seed, CRYPTO_SEEDBYTES) != 0) {
        wipe(sk, CRYPTO_SECRETKEYBYTES);
        memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
        return -1;
    }
    return crypto_sign_keypair_from_seed(pk, sk, seed);
}
