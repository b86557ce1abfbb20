/* m4: a secret may index the stack, which the Cortex-M4 does not cache. */
#define CROSS_PREFIXED(set, name) set##_m4_##name
#define CROSS_SECRET_ADDRESSES 1
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_PROFILE_FOR_CACHES "ref"
