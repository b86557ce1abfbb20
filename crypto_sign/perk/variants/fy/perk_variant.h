/* -fy: permutations are sampled by Fisher-Yates, as in section 4.2 of "Enabling PERK on
 * Resource-Constrained Devices". Its keys and signatures DO NOT INTEROPERATE with the base set. */
#define PERK_VARIANT(set, name) PERK_PREFIXED(set##_fy, name)
#define PERK_FISHER_YATES
