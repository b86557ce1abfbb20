/* qruov-3-q31-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_3_Q31_L10_API_H
#define QRUOV_3_Q31_L10_API_H

#define CRYPTO_ALGNAME "qruov3q31l10v890m100shake"
#define CRYPTO_PUBLICKEYBYTES 34391
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 643

#define QRUOV_Q 31
#define QRUOV_DEGREE 10    /* l */
#define QRUOV_VINEGARS 890 /* v */
#define QRUOV_OILS 100     /* m */
#define QRUOV_SALT_BYTES 24
#define QRUOV_BUDGET_A 41974 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 9507
#define QRUOV_BUDGET_VINEGARS 1046
#define QRUOV_BUDGET_OILS 169
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_3_q31_l10, name)

#include "qruov_api.h"

#endif
