/* PERK's uses of SHA-3 and SHAKE. A domain byte ends every input. */
#ifndef PERK_HASH_H
#define PERK_HASH_H

#include "perk_params.h"

#define perk_set_salt PERK_NAME(set_salt)
#define perk_open_stream PERK_NAME(open_stream)
#define perk_open_salted_stream PERK_NAME(open_salted_stream)
#define perk_hash_node PERK_NAME(hash_node)
#define perk_commit_party PERK_NAME(commit_party)
#define perk_commit_round PERK_NAME(commit_round)
#define perk_begin_digests PERK_NAME(begin_digests)
#define perk_fork_digests PERK_NAME(fork_digests)
#define perk_absorb_elements PERK_NAME(absorb_elements)
#define perk_end_digest PERK_NAME(end_digest)

enum perk_domain {
    PERK_DOMAIN_COMMITMENT,
    PERK_DOMAIN_H1,
    PERK_DOMAIN_H2,
    PERK_DOMAIN_TREE,
    PERK_DOMAIN_STREAM,
    PERK_DOMAIN_MASK,
#ifdef PERK_FISHER_YATES /* whose signatures have the size of the base set's */
    PERK_DOMAIN_HEDGE = 0x81
#else
    PERK_DOMAIN_HEDGE = 0x80 /* not the specification's */
#endif
};

/* For the short inputs, which all start with the salt. */
struct perk_hasher {
    struct sponge sponge;
    struct sponge_params hash, stream;
    uint64_t prefix[PERK_DIGEST_BYTES / KECCAK_LANE_BYTES];
    const uint8_t *salt;
    _Alignas(4) uint8_t input[2 + PERK_SEED_BYTES + 1 + SPONGE_PADDING_BYTES];
};

/* The salt must stay where it is. */
void perk_set_salt(struct perk_hasher *hasher, const uint8_t salt[PERK_DIGEST_BYTES]);

/* PRG, without and with the salt. */
void perk_open_stream(struct sponge *stream, const uint8_t seed[PERK_SEED_BYTES]);
void perk_open_salted_stream(struct sponge *stream, struct perk_hasher *hasher,
                             const uint8_t seed[PERK_SEED_BYTES], enum perk_domain domain);

/* One node of TreePRG. Nodes are numbered level by level from the root, 0. */
void perk_hash_node(uint8_t children[2 * PERK_SEED_BYTES], struct perk_hasher *hasher, size_t node,
                    const uint8_t seed[PERK_SEED_BYTES]);

/* H_0, for cmt_{1,i} and cmt_1. Only party 0 commits to its permutation, `first`. */
void perk_commit_party(uint8_t commitment[PERK_DIGEST_BYTES], struct perk_hasher *hasher,
                       size_t round, size_t party, const uint8_t seed[PERK_SEED_BYTES],
                       const uint8_t first[PERK_LENGTH]);
void perk_commit_round(uint8_t commitment[PERK_DIGEST_BYTES], struct perk_hasher *hasher,
                       size_t round, const uint16_t u[PERK_ROWS]);

/* H_1 and H_2. h1 and h2 begin alike: with the salt, then the message, and then the public key,
 * after which the sponge is copied. */
void perk_begin_digests(struct sponge *h1, const uint8_t salt[PERK_DIGEST_BYTES]);
void perk_fork_digests(struct sponge *h1, struct sponge *h2,
                       const uint8_t pk[CRYPTO_PUBLICKEYBYTES]);
void perk_absorb_elements(struct sponge *digest, const uint16_t *elements, size_t count);
void perk_end_digest(uint8_t output[PERK_DIGEST_BYTES], struct sponge *digest,
                     enum perk_domain domain);

#endif
