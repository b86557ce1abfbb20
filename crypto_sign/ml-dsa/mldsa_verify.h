#ifndef MLDSA_VERIFY_H
#define MLDSA_VERIFY_H

#include "mldsa_message.h"

#define mldsa_verify_mu MLDSA_NAME(verify_kept_mu)

/* docs/ml-dsa.md has these as the rules M1 and so on. */
enum mldsa_verdict {
    MLDSA_ACCEPTED,
    MLDSA_WRONG_LENGTH = PIECES_WRONG_LENGTH,
    MLDSA_HINT_COUNT_OUT_OF_RANGE,
    MLDSA_HINTS_OUT_OF_ORDER,
    MLDSA_PADDING_NOT_ZERO,
    MLDSA_RESPONSE_TOO_LARGE,
    MLDSA_WRONG_COMMITMENT
};

/* For a signature in memory, with mu kept in the state. */
enum mldsa_verdict mldsa_verify_mu(struct pieces *pieces);

#endif
