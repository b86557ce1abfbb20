/* qruov-1-q127-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_1_Q127_L10_API_H
#define QRUOV_1_Q127_L10_API_H

#define CRYPTO_ALGNAME "qruov1q127l10v540m60shake"
#define CRYPTO_PUBLICKEYBYTES 11041
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 541

#define QRUOV_Q 127
#define QRUOV_DEGREE 10    /* l */
#define QRUOV_VINEGARS 540 /* v */
#define QRUOV_OILS 60      /* m */
#define QRUOV_SALT_BYTES 16
#define QRUOV_BUDGET_A 15135 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 3357
#define QRUOV_BUDGET_VINEGARS 594
#define QRUOV_BUDGET_OILS 89
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_1_q127_l10, name)

#include "qruov_api.h"

#endif
