/* qruov-3-q31-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_3_Q31_L3_API_H
#define QRUOV_3_Q31_L3_API_H

#define CRYPTO_ALGNAME "qruov3q31l3v246m87shake"
#define CRYPTO_PUBLICKEYBYTES 70976
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 233

#define QRUOV_Q 31
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 246 /* v */
#define QRUOV_OILS 87      /* m */
#define QRUOV_SALT_BYTES 24
#define QRUOV_BUDGET_A 10878 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 7655
#define QRUOV_BUDGET_VINEGARS 338
#define QRUOV_BUDGET_OILS 154
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_3_q31_l3, name)

#include "qruov_api.h"

#endif
