#include "perk_hash.h"

#define SALT_LANES (PERK_DIGEST_BYTES / KECCAK_LANE_BYTES)

void perk_set_salt(struct perk_hasher *hasher, const uint8_t salt[PERK_DIGEST_BYTES]) {
    hasher->salt = salt;
    sponge_prepare(&hasher->hash, &hasher->sponge, PERK_HASH_RATE, SPONGE_SHA3);
    sponge_prepare(&hasher->stream, &hasher->sponge, PERK_STREAM_RATE, SPONGE_SHAKE);
    sponge_prepare_prefix(hasher->prefix, &hasher->sponge, salt, SALT_LANES);
}

/* Absorbs the salt, `count` < 3 bytes that are in `numbers`, a seed and a domain. */
static ALWAYS_INLINE void absorb_seed(struct sponge *sponge, const struct sponge_params *params,
                                      struct perk_hasher *hasher, uint32_t numbers, size_t count,
                                      const uint8_t *seed, enum perk_domain domain) {
    uint32_t waiting = numbers;
    for (size_t i = 0; i < PERK_SEED_BYTES; i += 4) {
        uint32_t word = load_le32(seed + i);
        store_le32(hasher->input + i, waiting | word << 8 * count);
        waiting = word >> 1 >> (31 - 8 * count);
    }
    store_le32(hasher->input + PERK_SEED_BYTES, waiting | (uint32_t)domain << 8 * count);
    sponge_absorb_whole(sponge, params, hasher->prefix, SALT_LANES, hasher->input,
                        count + PERK_SEED_BYTES + 1);
}

/* Starts a commitment whose input is longer. */
static void absorb_numbers(struct perk_hasher *hasher, uint32_t numbers, size_t count) {
    store_le32(hasher->input, numbers);
    sponge_init(&hasher->sponge, PERK_HASH_RATE);
    sponge_absorb(&hasher->sponge, hasher->salt, PERK_DIGEST_BYTES);
    sponge_absorb(&hasher->sponge, hasher->input, count);
}

void perk_open_stream(struct sponge *stream, const uint8_t seed[PERK_SEED_BYTES]) {
    const uint8_t domain = PERK_DOMAIN_STREAM;
    sponge_init(stream, PERK_STREAM_RATE);
    sponge_absorb(stream, seed, PERK_SEED_BYTES);
    sponge_absorb(stream, &domain, 1);
    sponge_finish(stream, SPONGE_SHAKE);
}

void perk_open_salted_stream(struct sponge *stream, struct perk_hasher *hasher,
                             const uint8_t seed[PERK_SEED_BYTES], enum perk_domain domain) {
    absorb_seed(stream, &hasher->stream, hasher, 0, 0, seed, domain);
}

void perk_hash_node(uint8_t children[2 * PERK_SEED_BYTES], struct perk_hasher *hasher, size_t node,
                    const uint8_t seed[PERK_SEED_BYTES]) {
    absorb_seed(&hasher->sponge, &hasher->hash, hasher, (uint8_t)node, 1, seed, PERK_DOMAIN_TREE);
    sponge_digest(&hasher->sponge, children, 2 * PERK_SEED_BYTES);
}

void perk_commit_party(uint8_t commitment[PERK_DIGEST_BYTES], struct perk_hasher *hasher,
                       size_t round, size_t party, const uint8_t seed[PERK_SEED_BYTES],
                       const uint8_t first[PERK_LENGTH]) {
    struct sponge *sponge = &hasher->sponge;
    uint32_t numbers = (uint32_t)(round | party << 8);
    if (party == 0) {
        absorb_numbers(hasher, numbers, 2);
        sponge_absorb(sponge, first, PERK_LENGTH);
        sponge_absorb(sponge, seed, PERK_SEED_BYTES);
        perk_end_digest(commitment, sponge, PERK_DOMAIN_COMMITMENT);
    } else {
        absorb_seed(sponge, &hasher->hash, hasher, numbers, 2, seed, PERK_DOMAIN_COMMITMENT);
        sponge_digest(sponge, commitment, PERK_DIGEST_BYTES);
    }
}

void perk_commit_round(uint8_t commitment[PERK_DIGEST_BYTES], struct perk_hasher *hasher,
                       size_t round, const uint16_t u[PERK_ROWS]) {
    absorb_numbers(hasher, (uint32_t)round, 1);
    perk_absorb_elements(&hasher->sponge, u, PERK_ROWS);
    perk_end_digest(commitment, &hasher->sponge, PERK_DOMAIN_COMMITMENT);
}

void perk_begin_digests(struct sponge *h1, const uint8_t salt[PERK_DIGEST_BYTES]) {
    sponge_init(h1, PERK_HASH_RATE);
    sponge_absorb(h1, salt, PERK_DIGEST_BYTES);
}

void perk_fork_digests(struct sponge *h1, struct sponge *h2,
                       const uint8_t pk[CRYPTO_PUBLICKEYBYTES]) {
    sponge_absorb(h1, pk, CRYPTO_PUBLICKEYBYTES);
    *h2 = *h1;
}

void perk_absorb_elements(struct sponge *digest, const uint16_t *elements, size_t count) {
    if (is_little_endian()) {
        sponge_absorb(digest, (const uint8_t *)elements, 2 * count);
        return;
    }
    for (size_t k = 0; k < count; k++) {
        uint8_t bytes[2];
        store_le16(bytes, elements[k]);
        sponge_absorb(digest, bytes, sizeof bytes);
    }
}

void perk_end_digest(uint8_t output[PERK_DIGEST_BYTES], struct sponge *digest,
                     enum perk_domain domain) {
    const uint8_t last = (uint8_t)domain;
    sponge_absorb(digest, &last, 1);
    sponge_finish(digest, SPONGE_SHA3);
    sponge_digest(digest, output, PERK_DIGEST_BYTES);
}
