/* avx2: for x86-64 hosts, with -mavx2 -mbmi -mbmi2. No secret is an address. The signer keeps every
 * party, which takes up to 1 MiB of stack in the fast sets and 4.6 MiB in the short ones. */
#define PERK_PREFIXED(set, name) set##_avx2_##name
#define PERK_SECRET_METHOD PERM_BY_SORTING
#define PERK_BATCHED
