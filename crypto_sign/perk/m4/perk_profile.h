/* m4: a secret may index the stack, which the Cortex-M4 does not cache. */
#define PERK_PREFIXED(set, name) set##_m4_##name
#define PERK_SECRET_METHOD PERM_DIRECT
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_MAY_BORROW_OUTPUT
#define SCHEME_PROFILE_FOR_CACHES "m4ct"
