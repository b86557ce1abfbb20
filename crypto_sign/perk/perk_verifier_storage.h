/* What perk_verify.c asks of a storage policy. h2 needs a round's parties upwards, and then h1
 * needs their commitments downwards: the policy decides what lasts in between. */
#ifndef PERK_VERIFIER_STORAGE_H
#define PERK_VERIFIER_STORAGE_H

#include "perk_budget.h"
#include "perk_field.h"
#include "perk_verify.h"

struct verifier;
struct round;

/* Called with the tree begun and p_0 in the party's permutation. */
static inline void begin_parties(struct verifier *verifier, const struct round *round);

/* Sets the party's permutation and mask. Called upwards, and never for the hidden party. */
static inline void recall_party(struct verifier *verifier, const struct round *round, size_t index);

/* Called downwards, with the tree begun again, and never for the hidden party. The result may
 * point to `room`. */
static inline const uint8_t *commitment_of(struct verifier *verifier, const struct round *round,
                                           size_t index, uint8_t room[PERK_DIGEST_BYTES]);

/* The digests need not have absorbed what these two add until the rounds are ended. */
static inline void add_to_h1(struct verifier *verifier, const uint8_t *commitment);
static inline void add_to_h2(struct verifier *verifier, const union perk_vector *s);
static inline void end_rounds(struct verifier *verifier);

/* In return, a policy may have p_0 decoded again, into the party's permutation. */
static enum perk_verdict decode_first(struct verifier *verifier, const struct round *round);

#ifdef PERK_BATCHED
#include "perk_verifier_batched.h"
#elif PERK_VERIFIER_KEEPS_LEAVES
#include "perk_verifier_leaves.h"
#else
#include "perk_verifier_lean.h"
#endif

#endif
