/* qruov-3-q127-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_3_Q127_L10_API_H
#define QRUOV_3_Q127_L10_API_H

#define CRYPTO_ALGNAME "qruov3q127l10v820m90shake"
#define CRYPTO_PUBLICKEYBYTES 35454
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 821

#define QRUOV_Q 127
#define QRUOV_DEGREE 10    /* l */
#define QRUOV_VINEGARS 820 /* v */
#define QRUOV_OILS 90      /* m */
#define QRUOV_SALT_BYTES 24
#define QRUOV_BUDGET_A 34603 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 7600
#define QRUOV_BUDGET_VINEGARS 902
#define QRUOV_BUDGET_OILS 134
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_3_q127_l10, name)

#include "qruov_api.h"

#endif
