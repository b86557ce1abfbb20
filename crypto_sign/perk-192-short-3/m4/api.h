/* perk-192-short-3. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_192_SHORT_3_API_H
#define PERK_192_SHORT_3_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 227
#define CRYPTO_SECRETKEYBYTES 251
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 14308
#else
#define CRYPTO_BYTES 14280
#endif

#define PERK_SEED_BYTES 24
#define PERK_LENGTH 112    /* n */
#define PERK_ROWS 54       /* m */
#define PERK_SYNDROMES 3   /* t */
#define PERK_TREE_DEPTH 8  /* log2 N */
#define PERK_ROUNDS 31     /* tau */
#define PERK_RANK_BYTES 76 /* of n! - 1 */
#define PERK_NAME(name) PERK_VARIANT(perk_192_short_3, name)

#include "perk_api.h"

#endif
