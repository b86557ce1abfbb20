/* The loops over vectors that each profile supplies, for C and assembly alike. */
#ifndef PERK_KERNELS_H
#define PERK_KERNELS_H

#include "api.h"

#define perk_add PERK_NAME(add)
#define perk_accept PERK_NAME(accept)

#define PERK_Q 1021

#ifndef __ASSEMBLER__

/* Entries are always 0 to 1020. */
union perk_vector {
    uint16_t entries[PERK_LENGTH];
    uint32_t pairs[PERK_LENGTH / 2];
};

/* The sum may be one of the operands. */
void perk_add(union perk_vector *sum, const union perk_vector *a, const union perk_vector *b);

/* Turns the stream's words into entries where they lie, eight at a time, up to the first eight of
 * which one is rejected. Returns how many it did. */
size_t perk_accept(union perk_vector *words);

#endif
#endif
