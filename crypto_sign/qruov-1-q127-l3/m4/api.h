/* qruov-1-q127-l3. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_1_Q127_L3_API_H
#define QRUOV_1_Q127_L3_API_H

#define CRYPTO_ALGNAME "qruov1q127l3v156m54shake"
#define CRYPTO_PUBLICKEYBYTES 24256
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 200

#define QRUOV_Q 127
#define QRUOV_DEGREE 3     /* l */
#define QRUOV_VINEGARS 156 /* v */
#define QRUOV_OILS 54      /* m */
#define QRUOV_SALT_BYTES 16
#define QRUOV_BUDGET_A 4267 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 2916
#define QRUOV_BUDGET_VINEGARS 192
#define QRUOV_BUDGET_OILS 82
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_1_q127_l3, name)

#include "qruov_api.h"

#endif
