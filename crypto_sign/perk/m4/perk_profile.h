/* m4: a secret may index the stack, which the Cortex-M4 does not cache. Do not use this profile
 * on a processor with a data cache, nor with the stack in external memory. */
#define PERK_PREFIXED(set, name) set##_m4_##name
#define PERK_SECRET_METHOD PERM_DIRECT
#define SCHEME_HAS_ASSEMBLY
