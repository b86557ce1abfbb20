/* The rules of verification. */
#ifndef QRUOV_VERIFY_H
#define QRUOV_VERIFY_H

#include "qruov_params.h"

enum qruov_verdict {
    QRUOV_ACCEPTED,
    QRUOV_WRONG_LENGTH,        /* Q1 */
    QRUOV_MALFORMED_SIGNATURE, /* Q2: a digit that is q, or padding that is not zero */
    QRUOV_NEGATED,             /* Q3: -s would hold as well as s */
    QRUOV_MALFORMED_KEY,       /* Q4: as Q2 */
    QRUOV_WRONG_VALUE          /* Q5 */
};

#endif
