/* PERK as specified. */
#define PERK_VARIANT(set, name) PERK_PREFIXED(set, name)
