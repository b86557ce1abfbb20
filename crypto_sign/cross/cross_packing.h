/* The packed form of vectors: entries of a fixed width, lowest bit first, in whole bytes. Each kind
 * of loops has its own form in memory, and so its own routines. */
#ifndef CROSS_PACKING_H
#define CROSS_PACKING_H

#include "cross_layout.h"

#define cross_pack_values CROSS_NAME(pack_values)
#define cross_pack_exponents CROSS_NAME(pack_exponents)
#define cross_unpack_values CROSS_NAME(unpack_values)
#define cross_unpack_exponents CROSS_NAME(unpack_exponents)

#ifdef CROSS_SUBGROUP_RANK
typedef uint16_t cross_value;
#else
typedef uint8_t cross_value;
#endif

struct cross_values; /* n values, or just the r of a syndrome */
struct cross_exponents;

/* `count` is n or r. `packed` is aligned to a word. */
void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count);

/* For public bytes. False if an entry is out of range or a spare bit is set. */
bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed);
bool cross_unpack_exponents(struct cross_exponents *exponents, const uint8_t packed[CROSS_D_BYTES]);

#endif
