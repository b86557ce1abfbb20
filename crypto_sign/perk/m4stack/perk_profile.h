/* m4stack: the least RAM. As in m4, a secret may index the stack, so do not use it on a processor
 * with a data cache, nor with the stack in external memory. */
#define PERK_PREFIXED(set, name) set##_m4stack_##name
#define PERK_SECRET_METHOD PERM_DIRECT
#define PERK_LEAST_RAM
#define SCHEME_HAS_ASSEMBLY
