/* m4ct: the Cortex-M4's kernels, with every secret permutation done by the sorting network. No
 * secret is an address. */
#define PERK_PREFIXED(set, name) set##_m4ct_##name
#define PERK_SECRET_METHOD PERM_BY_SORTING
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_MAY_BORROW_OUTPUT
