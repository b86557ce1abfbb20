/* For the storage policies that absorb everything at once. */
#ifndef PERK_VERIFIER_SERIAL_H
#define PERK_VERIFIER_SERIAL_H

#include "perk_verifier.h"

static inline void add_to_h1(struct verifier *verifier, const uint8_t *commitment) {
    sponge_absorb(&verifier->pieces->message, commitment, PERK_DIGEST_BYTES);
}

static inline void add_to_h2(struct verifier *verifier, const union perk_vector *s) {
    perk_absorb_elements(&verifier->h2, s->entries, PERK_LENGTH);
}

static inline void end_rounds(struct verifier *verifier) {
    (void)verifier;
}

#endif
