/* Specialises common/perm for this parameter set. */
#ifndef PERK_PERM_CONFIG_H
#define PERK_PERM_CONFIG_H

#include "api.h"

#define PERM_LENGTH PERK_LENGTH
#define PERM_NAME(name) PERK_NAME(name)

#ifdef PERK_FISHER_YATES
#define PERM_SHUFFLING_ONLY
#else
#define PERM_SORTING_ONLY
#endif

/* The short sets rank their permutations, and the fast sets pair up the entries. */
#ifdef PERK_QUASI_OPTIMAL
#include "perk_cuts.h"
#define PERK_CODE(call) perm_##call##_quasi
#define PERK_CODE_BITS(which) PERM_QUASI_##which
#elif defined(PERK_RANK_BYTES)
#define PERM_RANK_BYTES PERK_RANK_BYTES
#define PERK_CODE(call) perm_##call##_rank
#define PERK_CODE_BITS(which) PERM_RANK_##which
#else
#define PERM_PAIR_BITS (PERK_SEED_BYTES == 16 ? 13 : PERK_SEED_BYTES == 24 ? 14 : 15)
#define PERM_PAIR_RADIX (PERK_SEED_BYTES == 16 ? 90 : PERK_SEED_BYTES == 24 ? 128 : 181)
#define PERK_CODE(call) perm_##call##_pairs
#define PERK_CODE_BITS(which) PERM_PAIRS_##which
#endif
#define PERK_PERMUTATIONS_BITS PERK_CODE_BITS(LIST_BITS)(PERK_ROUNDS)

#endif
