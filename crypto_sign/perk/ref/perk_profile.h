/* ref: for any C11 target. No secret is an address. */
#define PERK_PREFIXED(set, name) set##_ref_##name
#define PERK_SECRET_METHOD PERM_BY_SORTING
#define SCHEME_MAY_BORROW_OUTPUT
