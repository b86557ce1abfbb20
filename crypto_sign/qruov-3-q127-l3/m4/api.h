/* qruov-3-q127-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_3_Q127_L3_API_H
#define QRUOV_3_Q127_L3_API_H

#define CRYPTO_ALGNAME "qruov3q127l3v228m78shake"
#define CRYPTO_PUBLICKEYBYTES 71884
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 292

#define QRUOV_Q 127
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 228 /* v */
#define QRUOV_OILS 78      /* m */
#define QRUOV_SALT_BYTES 24
#define QRUOV_BUDGET_A 9020 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 6123
#define QRUOV_BUDGET_VINEGARS 283
#define QRUOV_BUDGET_OILS 120
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_3_q127_l3, name)

#include "qruov_api.h"

#endif
