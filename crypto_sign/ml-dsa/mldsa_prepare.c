#include "mldsa_matrix.h"
#include "mldsa_message.h"
#include "mldsa_packing.h"
#include "mldsa_prepared.h"

#ifdef CRYPTO_SIGN_PREPARED
static void load_words(uint32_t *words, const uint8_t *bytes, size_t length) {
    ROLLED
    for (size_t i = 0; i < length / 4; i++) {
        words[i] = load_le32(bytes + 4 * i);
    }
}

/* Any bytes are a public key. */
bool scheme_prepare(uint32_t words[SCHEME_PREPARED_WORDS], const uint8_t *pk) {
    union {
        int32_t words[MLDSA_WORDS(1)];
        struct {
            struct sponge sponge;
            uint8_t tr[MLDSA_DIGEST_BYTES];
        };
    } room;
    int32_t *entries = (int32_t *)words;
    mldsa_expand_matrix(entries, MLDSA_PREPARED_ROW_WORDS, pk, room.words);
    ROLLED
    for (size_t row = 1; row <= MLDSA_ROWS; row++) {
        mldsa_transform_t1(entries + MLDSA_PREPARED_ROW_WORDS * row - MLDSA_N, pk, row - 1);
    }
    ROLLED
    for (size_t i = 0; i < MLDSA_PREPARED_RHO; i++) {
        words[i] = mldsa_canonical(mldsa_reduce(entries[i]));
    }
    mldsa_hash_key(room.tr, pk, &room.sponge);
    load_words(words + MLDSA_PREPARED_RHO, pk, MLDSA_SEED_BYTES);
    load_words(words + MLDSA_PREPARED_TR, room.tr, MLDSA_DIGEST_BYTES);
    return true;
}
#endif
