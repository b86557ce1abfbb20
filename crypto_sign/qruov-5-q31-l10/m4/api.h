/* qruov-5-q31-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_5_Q31_L10_API_H
#define QRUOV_5_Q31_L10_API_H

#define CRYPTO_ALGNAME "qruov5q31l10v1120m120shake"
#define CRYPTO_PUBLICKEYBYTES 58516
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 807

#define QRUOV_Q 31
#define QRUOV_DEGREE 10     /* l */
#define QRUOV_VINEGARS 1120 /* v */
#define QRUOV_OILS 120      /* m */
#define QRUOV_SALT_BYTES 32
#define QRUOV_BUDGET_A 66236 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 14326
#define QRUOV_BUDGET_VINEGARS 1324
#define QRUOV_BUDGET_OILS 210
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_5_q31_l10, name)

#include "qruov_api.h"

#endif
