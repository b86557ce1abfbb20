/* A signer may park values in the place of the signature, or in its draft, until that part of the
 * signature is written. It names each region that it uses, and lists for each phase of signing
 * those that are live. The compiler then checks the layout for every parameter set. */
#ifndef SIGM4_SIGNATURE_REGIONS_H
#define SIGM4_SIGNATURE_REGIONS_H

#include "api.h"

/* These define the offsets name_START and name_END. A region may be empty. */
#define REGION(name, start, end)                                                                   \
    enum {                                                                                         \
        name##_START = (start),                                                                    \
        name##_END = (end)                                                                         \
    }
#define ARRAY_REGION(name, start, count, item_bytes)                                               \
    REGION(name, start, (start) + (count) * (item_bytes))

/* Asserts that up to five regions lie within the signature, in the order in which they are listed,
 * and that none overlaps the next. */
#define LIVE_REGIONS(phase, ...)                                                                   \
    REGIONS_IN_ORDER(phase, __VA_ARGS__, NO_REGION, NO_REGION, NO_REGION, NO_REGION, NO_REGION, )

REGION(NO_REGION, CRYPTO_BYTES, CRYPTO_BYTES);

#define REGION_PRECEDES(a, b) ((long)a##_START <= (long)a##_END && (long)a##_END <= (long)b##_START)
#define REGIONS_IN_ORDER(phase, a, b, c, d, e, end, ...)                                           \
    _Static_assert(a##_START >= 0 && REGION_PRECEDES(a, b) && REGION_PRECEDES(b, c) &&             \
                       REGION_PRECEDES(c, d) && REGION_PRECEDES(d, e) &&                           \
                       REGION_PRECEDES(e, end) && end##_START == CRYPTO_BYTES,                     \
                   "regions overlap or do not fit: " phase)

#endif
