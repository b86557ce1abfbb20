/* perk-192-fast-5. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_192_FAST_5_API_H
#define PERK_192_FAST_5_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 368
#define CRYPTO_SECRETKEYBYTES 392
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 17060
#else
#define CRYPTO_BYTES 17968
#endif

#define PERK_SEED_BYTES 24
#define PERK_LENGTH 116   /* n */
#define PERK_ROWS 55      /* m */
#define PERK_SYNDROMES 5  /* t */
#define PERK_TREE_DEPTH 5 /* log2 N */
#define PERK_ROUNDS 43    /* tau */
#define PERK_NAME(name) PERK_VARIANT(perk_192_fast_5, name)

#include "perk_api.h"

#endif
