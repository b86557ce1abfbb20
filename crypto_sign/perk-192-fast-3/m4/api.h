/* perk-192-fast-3. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_192_FAST_3_API_H
#define PERK_192_FAST_3_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 227
#define CRYPTO_SECRETKEYBYTES 251
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 17849
#else
#define CRYPTO_BYTES 18820
#endif

#define PERK_SEED_BYTES 24
#define PERK_LENGTH 112   /* n */
#define PERK_ROWS 54      /* m */
#define PERK_SYNDROMES 3  /* t */
#define PERK_TREE_DEPTH 5 /* log2 N */
#define PERK_ROUNDS 46    /* tau */
#define PERK_NAME(name) PERK_VARIANT(perk_192_fast_3, name)

#include "perk_api.h"

#endif
