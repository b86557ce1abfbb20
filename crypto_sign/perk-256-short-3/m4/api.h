/* perk-256-short-3. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_256_SHORT_3_API_H
#define PERK_256_SHORT_3_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 314
#define CRYPTO_SECRETKEYBYTES 346
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 25203
#else
#define CRYPTO_BYTES 25141
#endif

#define PERK_SEED_BYTES 32
#define PERK_LENGTH 146     /* n */
#define PERK_ROWS 75        /* m */
#define PERK_SYNDROMES 3    /* t */
#define PERK_TREE_DEPTH 8   /* log2 N */
#define PERK_ROUNDS 41      /* tau */
#define PERK_RANK_BYTES 106 /* of n! - 1 */
#define PERK_NAME(name) PERK_VARIANT(perk_256_short_3, name)

#include "perk_api.h"

#endif
