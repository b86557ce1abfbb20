/* m4: the Cortex-M4's kernels, and what is used twice is kept. No secret is an address. */
#define MLDSA_PREFIXED(set, name) set##_m4_##name
#define MLDSA_KEEPS 1
#define SCHEME_HAS_ASSEMBLY
