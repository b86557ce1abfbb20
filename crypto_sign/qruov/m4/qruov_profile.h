/* m4: the Cortex-M4's kernels. No secret is an address. */
#define QRUOV_PREFIXED(set, name) set##_m4_##name
#define SCHEME_HAS_ASSEMBLY
