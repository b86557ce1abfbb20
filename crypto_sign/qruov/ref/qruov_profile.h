/* ref: for any C11 target. No secret is an address. */
#define QRUOV_PREFIXED(set, name) set##_ref_##name
