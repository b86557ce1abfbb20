/* ref: portable C, which keeps as little as m4stack does. No secret is an address. */
#define MLDSA_PREFIXED(set, name) set##_ref_##name
#define MLDSA_KEEPS 0
#define SCHEME_MAY_BORROW_OUTPUT
