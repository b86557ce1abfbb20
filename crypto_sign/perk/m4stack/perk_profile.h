/* m4stack: the least RAM. As in m4, a secret may index the stack. */
#define PERK_PREFIXED(set, name) set##_m4stack_##name
#define PERK_SECRET_METHOD PERM_DIRECT
#define PERK_LEAST_RAM
#define SCHEME_HAS_ASSEMBLY
#define SCHEME_MAY_BORROW_OUTPUT
#define SCHEME_PROFILE_FOR_CACHES "m4ct"
