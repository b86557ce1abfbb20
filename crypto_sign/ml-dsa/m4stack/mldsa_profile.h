/* m4stack: the Cortex-M4's kernels, on three polynomials at most. No secret is an address. */
#define MLDSA_PREFIXED(set, name) set##_m4stack_##name
#define MLDSA_KEEPS 0
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_MAY_BORROW_OUTPUT
