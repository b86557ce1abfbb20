/* The rules of verification. */
#ifndef CROSS_VERIFY_H
#define CROSS_VERIFY_H

#include "cross_params.h"
#include "pieces.h"

enum cross_verdict {
    CROSS_ACCEPTED,
    CROSS_WRONG_LENGTH,  /* V1 */
    CROSS_MALFORMED_KEY, /* V2 */
    CROSS_SLOT_NOT_ZERO, /* V3: an unused one of the path or the proof */
    CROSS_MALFORMED_Y,   /* V4 */
    CROSS_MALFORMED_D,   /* V5 */
    CROSS_WRONG_H0,      /* V6 */
    CROSS_WRONG_H2       /* V7 */
};

#endif
