/* perk-128-fast-5. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_128_FAST_5_API_H
#define PERK_128_FAST_5_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 241
#define CRYPTO_SECRETKEYBYTES 257
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 7611
#else
#define CRYPTO_BYTES 8026
#endif

#define PERK_SEED_BYTES 16
#define PERK_LENGTH 83    /* n */
#define PERK_ROWS 36      /* m */
#define PERK_SYNDROMES 5  /* t */
#define PERK_TREE_DEPTH 5 /* log2 N */
#define PERK_ROUNDS 28    /* tau */
#define PERK_NAME(name) PERK_VARIANT(perk_128_fast_5, name)

#include "perk_api.h"

#endif
