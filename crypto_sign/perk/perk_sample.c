#include "perk_sample.h"

/* The words are squeezed already. As many as are rejected are squeezed again, and so on. */
static void reject_and_refill(uint16_t *elements, const uint16_t *end, struct sponge *stream) {
    while (true) {
        elements = perk_sieve(elements, end);
        if (elements == end) {
            return;
        }
        sponge_squeeze(stream, (uint8_t *)elements, 2 * (size_t)(end - elements));
    }
}

void perk_sample_vector(union perk_vector *vector, struct sponge *stream) {
    sponge_squeeze_padded(stream, (uint8_t *)vector, sizeof vector->entries);
    reject_and_refill(vector->entries + perk_accept(vector), vector->entries + PERK_LENGTH, stream);
}

void perk_sample_permutation(uint8_t p[PERK_LENGTH], struct sponge *stream, enum perm_method method,
                             struct perk_sorter *sorter) {
#ifdef PERK_FISHER_YATES
    for (size_t done = 0; done < PERK_LENGTH;) {
        sponge_squeeze_padded(stream, sorter->keys, 2 * (PERK_LENGTH - done));
        done = perm_draw_lemire(p, done, PERM_RISING, sorter->keys);
    }
    perm_inside_out(p, p, method, &sorter->scratch);
#else
    do {
        sponge_squeeze_padded(stream, sorter->keys, 2 * PERK_LENGTH);
    } while (!perm_from_keys(p, sorter->keys, method, &sorter->scratch));
#endif
}

void perk_sample_kappa(uint16_t kappa[PERK_SYNDROMES], struct sponge *stream) {
    for (uint32_t any = 0; any == 0;) {
        sponge_squeeze(stream, (uint8_t *)kappa, 2 * PERK_SYNDROMES);
        reject_and_refill(kappa, kappa + PERK_SYNDROMES, stream);
        for (size_t j = 0; j < PERK_SYNDROMES; j++) {
            any |= kappa[j];
        }
    }
}

size_t perk_sample_hidden(struct sponge *stream) {
    uint8_t word[2];
    sponge_squeeze(stream, word, sizeof word);
    return load_le16(word) % PERK_PARTIES;
}
