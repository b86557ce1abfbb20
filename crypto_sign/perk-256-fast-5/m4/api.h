/* perk-256-fast-5. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_256_FAST_5_API_H
#define PERK_256_FAST_5_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 507
#define CRYPTO_SECRETKEYBYTES 539
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 29983
#else
#define CRYPTO_BYTES 31664
#endif

#define PERK_SEED_BYTES 32
#define PERK_LENGTH 150   /* n */
#define PERK_ROWS 76      /* m */
#define PERK_SYNDROMES 5  /* t */
#define PERK_TREE_DEPTH 5 /* log2 N */
#define PERK_ROUNDS 57    /* tau */
#define PERK_NAME(name) PERK_VARIANT(perk_256_fast_5, name)

#include "perk_api.h"

#endif
