/* The rules of verification. */
#ifndef PERK_VERIFY_H
#define PERK_VERIFY_H

#include "perk_params.h"

enum perk_verdict {
    PERK_ACCEPTED,
    PERK_WRONG_LENGTH,       /* R1 */
    PERK_MALFORMED_KEY,      /* R2: an entry of q or more, or padding that is not zero */
    PERK_ENTRY_OUT_OF_RANGE, /* R3: in `vectors` */
    PERK_PADDING_NOT_ZERO,   /* R4: of `vectors` or `permutations` */
    PERK_NOT_A_PERMUTATION,  /* R5 */
    PERK_NOT_THE_IDENTITY,   /* R6: where party 0 is hidden; nothing hashes that slot */
    PERK_WRONG_H1,           /* R7 */
    PERK_WRONG_H2            /* R8 */
};

#endif
