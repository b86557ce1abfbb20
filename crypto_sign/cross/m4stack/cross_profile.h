/* m4stack: the least RAM, with the matrices packed. As in m4, a secret may index the stack. */
#define CROSS_PREFIXED(set, name) set##_m4stack_##name
#define CROSS_SECRET_ADDRESSES 1
#define CROSS_PACKED_MATRICES
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_PROFILE_FOR_CACHES "ref"
