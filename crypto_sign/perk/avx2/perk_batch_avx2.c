#include "perk_batch.h"

#include <immintrin.h>

/* Queues the salt, `count` < 3 bytes that are in `numbers`, a seed and a domain. */
static ALWAYS_INLINE void queue(struct perk_batch *batch, void *output, const uint8_t *salt,
                                size_t numbers, size_t count, const uint8_t *seed,
                                enum perk_domain domain) {
    uint8_t *input = memcpy(sponge_batch_add(&batch->queue, output), salt, PERK_DIGEST_BYTES);
    store_le16(input + PERK_DIGEST_BYTES, (uint16_t)numbers);
    memcpy(input + PERK_DIGEST_BYTES + count, seed, PERK_SEED_BYTES);
    input[PERK_DIGEST_BYTES + count + PERK_SEED_BYTES] = (uint8_t)domain;
}

#define INPUT_BYTES(count) (PERK_DIGEST_BYTES + (count) + PERK_SEED_BYTES + 1)

static void begin(struct perk_batch *batch, size_t rate, enum sponge_suffix suffix,
                  size_t input_bytes, size_t output_bytes) {
    sponge_batch_begin(&batch->queue, rate, suffix, input_bytes, output_bytes);
    batch->queue.long_hashes = batch->long_hashes;
}

/* Zeros stand for the seeds that the verifier lacks: leaving one out would save no time. */
static void grow(struct perk_batch *batch, const struct perk_tree *tree, const uint8_t *salt) {
    begin(batch, PERK_HASH_RATE, SPONGE_SHA3, INPUT_BYTES(1), 2 * PERK_SEED_BYTES);
    memset(batch->nodes[0], 0, PERK_SEED_BYTES);
    if (tree->copath == NULL) {
        memcpy(batch->nodes[0], tree->root, PERK_SEED_BYTES);
    }
    for (size_t level = 0, first = 0; level < PERK_TREE_DEPTH; level++, first = 2 * first + 1) {
        for (size_t node = first; node <= 2 * first; node++) {
            queue(batch, (uint8_t *)batch->nodes + (2 * node + 1) * PERK_SEED_BYTES, salt, node, 1,
                  batch->nodes[node], PERK_DOMAIN_TREE);
        }
        sponge_batch_flush(&batch->queue);
        if (tree->copath != NULL) {
            size_t sibling = tree->hidden >> (PERK_TREE_DEPTH - 1 - level) ^ 1;
            memcpy(batch->nodes[2 * first + 1 + sibling], tree->copath + level * PERK_SEED_BYTES,
                   PERK_SEED_BYTES);
        }
    }
}

static void squeeze(struct perk_batch *batch, size_t first, const uint8_t *salt,
                    enum perk_domain domain) {
    for (size_t i = 0; i < SPONGE_BATCH; i++) {
        queue(batch, &batch->streams[i], salt, 0, 0, perk_batch_seed(batch, first + i), domain);
    }
    sponge_batch_flush(&batch->queue);
}

/* Turns words of a stream into elements where they lie, sixteen at a time. Returns whether
 * those fill a mask. */
static bool sieve_mask(uint16_t *words, size_t count) {
    for (size_t v = 0; v < (PERK_LENGTH + 15) / 16;) {
        if (count < 16 * (v + 1)) {
            return perk_sieve(words + 16 * v, words + count) >= words + PERK_LENGTH;
        }
        const __m256i candidates =
            _mm256_loadu_si256((const __m256i *)(const void *)words + v) & _mm256_set1_epi16(1023);
        _mm256_storeu_si256((__m256i *)(void *)words + v, candidates);
        uint32_t rejected = (uint32_t)_mm256_movemask_epi8(
            _mm256_cmpgt_epi16(candidates, _mm256_set1_epi16(PERK_Q - 1)));
        DECLASSIFY(rejected, "a rejected candidate is thrown away");
        if (rejected == 0) {
            v++;
        } else {
            const size_t first = 16 * v + _tzcnt_u32(rejected) / 2;
            memmove(words + first, words + first + 1, 2 * (--count - first));
        }
    }
    return true;
}

/* Where the blocks at hand do not suffice, a party starts again with its own stream. */
static void derive_masks(struct perk_batch *batch, struct perk_kept_party *parties, size_t first,
                         struct perk_party *scratch) {
    squeeze(batch, first, scratch->hasher.salt, PERK_DOMAIN_MASK);
    for (size_t i = 0; i < SPONGE_BATCH; i++) {
        const union perk_vector *mask = &batch->streams[i].vector;
        if (!sieve_mask(batch->streams[i].words, sizeof batch->streams[i].words / 2)) {
            perk_party_derive_mask(scratch, perk_batch_seed(batch, first + i));
            mask = &scratch->sorter.mask;
        }
        parties[first + i].mask = *mask;
    }
}

static void derive_alone(uint8_t p[PERK_LENGTH], struct perk_batch *batch, size_t party,
                         struct perk_party *scratch) {
    perk_party_derive_permutation(scratch, perk_batch_seed(batch, party));
    memcpy(p, scratch->permutation, PERK_LENGTH);
}

static void derive_permutations(struct perk_batch *batch, struct perk_kept_party *parties,
                                size_t first, struct perk_party *scratch) {
    squeeze(batch, first, scratch->hasher.salt, PERK_DOMAIN_STREAM);
    for (size_t i = first == 0; i < SPONGE_BATCH; i++) {
        uint8_t *p = parties[first + i].permutation;
        const uint8_t *keys = (const uint8_t *)batch->streams[i].words;
#ifdef PERK_FISHER_YATES
        if (perm_draw_lemire(p, 0, PERM_RISING, keys) == PERK_LENGTH) {
            perm_inside_out(p, p, scratch->method, &scratch->sorter.scratch);
        } else {
            derive_alone(p, batch, first + i, scratch);
        }
#else
        if (!perm_from_keys(p, keys, PERM_BY_SORTING, &scratch->sorter.scratch)) {
            batch->with_ties[batch->tie_count++] = (uint8_t)(first + i);
        }
#endif
    }
}

#ifndef PERK_FISHER_YATES
/* Up to one party in six needs its second keys, so these too are squeezed side by side. */
static void try_again(struct perk_batch *batch, struct perk_kept_party *parties,
                      struct perk_party *scratch) {
    begin(batch, PERK_STREAM_RATE, SPONGE_SHAKE, INPUT_BYTES(0),
          sizeof batch->streams[0].two_tries);
    for (size_t first = 0; first < batch->tie_count; first += SPONGE_BATCH) {
        const uint8_t *with_ties = batch->with_ties + first;
        const size_t left = batch->tie_count - first;
        const size_t count = left < SPONGE_BATCH ? left : SPONGE_BATCH;
        for (size_t i = 0; i < count; i++) {
            queue(batch, &batch->streams[i], scratch->hasher.salt, 0, 0,
                  perk_batch_seed(batch, with_ties[i]), PERK_DOMAIN_STREAM);
        }
        sponge_batch_flush(&batch->queue);
        for (size_t i = 0; i < count; i++) {
            uint8_t *p = parties[with_ties[i]].permutation;
            if (!perm_from_keys(p, batch->streams[i].two_tries + 2 * PERK_LENGTH, PERM_BY_SORTING,
                                &scratch->sorter.scratch)) {
                derive_alone(p, batch, with_ties[i], scratch);
            }
        }
    }
}
#endif

void perk_batch_derive(struct perk_batch *batch, struct perk_kept_party parties[PERK_PARTIES],
                       size_t round, const struct perk_tree *tree, struct perk_party *scratch) {
    const uint8_t *salt = scratch->hasher.salt;
    batch->tie_count = 0;
    grow(batch, tree, salt);
    begin(batch, PERK_STREAM_RATE, SPONGE_SHAKE, INPUT_BYTES(0), sizeof batch->streams[0].words);
    for (size_t first = 0; first < PERK_PARTIES; first += SPONGE_BATCH) {
        derive_masks(batch, parties, first, scratch);
        derive_permutations(batch, parties, first, scratch);
    }
#ifndef PERK_FISHER_YATES
    try_again(batch, parties, scratch);
#endif
    begin(batch, PERK_HASH_RATE, SPONGE_SHA3, INPUT_BYTES(2), PERK_DIGEST_BYTES);
    for (size_t i = 1; i < PERK_PARTIES; i++) {
        queue(batch, batch->commitments[i], salt, round | i << 8, 2, perk_batch_seed(batch, i),
              PERK_DOMAIN_COMMITMENT);
    }
    sponge_batch_flush(&batch->queue);
}

/* A word is its next place, where it started and a sum, so one sort a party moves both. */
void perk_batch_compose(union perk_vector *masks, uint8_t inverse[PERK_LENGTH],
                        const struct perk_kept_party parties[PERK_PARTIES],
                        union perm_scratch *scratch) {
    uint32_t *restrict words = scratch->network.words;
    for (uint32_t k = 0; k < PERK_LENGTH; k++) {
        words[k] = k << 16;
    }
    for (size_t i = 0; i < PERK_PARTIES; i++) {
        const uint16_t *restrict mask = parties[i].mask.entries;
        const uint8_t *restrict next = parties[i + 1 < PERK_PARTIES ? i + 1 : i].permutation;
        for (size_t k = 0; k < PERK_LENGTH; k++) {
            uint32_t sum = (words[k] & 0xFFFFFF) + mask[k];
            words[k] = (sum - (-((sum + 1024 - PERK_Q) >> 10 & 1) & PERK_Q)) | (uint32_t)next[k]
                                                                                   << 24;
        }
        if (i + 1 < PERK_PARTIES) {
            perm_sort(words);
        }
    }
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        masks->entries[k] = (uint16_t)words[k];
        inverse[k] = (uint8_t)(words[k] >> 16);
    }
}
