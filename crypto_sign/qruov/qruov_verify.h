/* Verification with its reason, so that each rule can be tested alone. */
#ifndef QRUOV_VERIFY_H
#define QRUOV_VERIFY_H

#include "qruov_params.h"

#define qruov_verify QRUOV_NAME(verify)

enum qruov_verdict {
    QRUOV_ACCEPTED,
    QRUOV_WRONG_LENGTH,        /* Q1 */
    QRUOV_MALFORMED_SIGNATURE, /* Q2: a digit that is q, or padding that is not zero */
    QRUOV_NEGATED,             /* Q3: -s would hold as well as s */
    QRUOV_MALFORMED_KEY,       /* Q4: as Q2 */
    QRUOV_WRONG_VALUE          /* Q5 */
};

enum qruov_verdict qruov_verify(const uint8_t *signature, size_t signature_length,
                                const uint8_t *message, size_t length, const uint8_t *pk);

#endif
