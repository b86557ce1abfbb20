/* qruov-5-q31-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_5_Q31_L3_API_H
#define QRUOV_5_Q31_L3_API_H

#define CRYPTO_ALGNAME "qruov5q31l3v324m114shake"
#define CRYPTO_PUBLICKEYBYTES 158405
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 306

#define QRUOV_Q 31
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 324 /* v */
#define QRUOV_OILS 114     /* m */
#define QRUOV_SALT_BYTES 32
#define QRUOV_BUDGET_A 18738 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 13145
#define QRUOV_BUDGET_VINEGARS 447
#define QRUOV_BUDGET_OILS 203
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_5_q31_l3, name)

#include "qruov_api.h"

#endif
