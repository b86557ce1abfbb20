/* qruov-5-q127-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_5_Q127_L3_API_H
#define QRUOV_5_Q127_L3_API_H

#define CRYPTO_ALGNAME "qruov5q127l3v306m105shake"
#define CRYPTO_PUBLICKEYBYTES 173660
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 392

#define QRUOV_Q 127
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 306 /* v */
#define QRUOV_OILS 105     /* m */
#define QRUOV_SALT_BYTES 32
#define QRUOV_BUDGET_A 16144 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 11018
#define QRUOV_BUDGET_VINEGARS 380
#define QRUOV_BUDGET_OILS 162
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_5_q127_l3, name)

#include "qruov_api.h"

#endif
