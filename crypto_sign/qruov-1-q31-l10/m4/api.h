/* qruov-1-q31-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_1_Q31_L10_API_H
#define QRUOV_1_Q31_L10_API_H

#define CRYPTO_ALGNAME "qruov1q31l10v600m70shake"
#define CRYPTO_PUBLICKEYBYTES 12266
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 435

#define QRUOV_Q 31
#define QRUOV_DEGREE 10    /* l */
#define QRUOV_VINEGARS 600 /* v */
#define QRUOV_OILS 70      /* m */
#define QRUOV_SALT_BYTES 16
#define QRUOV_BUDGET_A 19242 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 4518
#define QRUOV_BUDGET_VINEGARS 704
#define QRUOV_BUDGET_OILS 116
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_1_q31_l10, name)

#include "qruov_api.h"

#endif
