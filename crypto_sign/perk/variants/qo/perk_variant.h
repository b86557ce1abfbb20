/* -qo: permutations are compressed as in "Quasi-Optimal Permutation Ranking and Applications to
 * PERK". Its signatures DO NOT INTEROPERATE with the base set. */
#define PERK_VARIANT(set, name) PERK_PREFIXED(set##_qo, name)
#define PERK_QUASI_OPTIMAL
