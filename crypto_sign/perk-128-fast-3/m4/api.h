/* perk-128-fast-3. Read perk_api.h and signature_api.h for the calls. */
#ifndef PERK_128_FAST_3_API_H
#define PERK_128_FAST_3_API_H

#include "perk_variant.h"

#define CRYPTO_PUBLICKEYBYTES 148
#define CRYPTO_SECRETKEYBYTES 164
#ifdef PERK_QUASI_OPTIMAL
#define CRYPTO_BYTES 7897
#else
#define CRYPTO_BYTES 8345
#endif

#define PERK_SEED_BYTES 16
#define PERK_LENGTH 79    /* n */
#define PERK_ROWS 35      /* m */
#define PERK_SYNDROMES 3  /* t */
#define PERK_TREE_DEPTH 5 /* log2 N */
#define PERK_ROUNDS 30    /* tau */
#define PERK_NAME(name) PERK_VARIANT(perk_128_fast_3, name)

#include "perk_api.h"

#endif
