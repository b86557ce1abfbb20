/* qruov-1-q31-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_1_Q31_L3_API_H
#define QRUOV_1_Q31_L3_API_H

#define CRYPTO_ALGNAME "qruov1q31l3v165m60shake"
#define CRYPTO_PUBLICKEYBYTES 23641
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 157

#define QRUOV_Q 31
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 165 /* v */
#define QRUOV_OILS 60      /* m */
#define QRUOV_SALT_BYTES 16
#define QRUOV_BUDGET_A 4959 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 3571
#define QRUOV_BUDGET_VINEGARS 226
#define QRUOV_BUDGET_OILS 104
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_1_q31_l3, name)

#include "qruov_api.h"

#endif
