/* qruov-5-q127-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_5_Q127_L10_API_H
#define QRUOV_5_Q127_L10_API_H

#define CRYPTO_ALGNAME "qruov5q127l10v1040m110shake"
#define CRYPTO_PUBLICKEYBYTES 63541
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 1039

#define QRUOV_Q 127
#define QRUOV_DEGREE 10     /* l */
#define QRUOV_VINEGARS 1040 /* v */
#define QRUOV_OILS 110      /* m */
#define QRUOV_SALT_BYTES 32
#define QRUOV_BUDGET_A 55473 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 11760
#define QRUOV_BUDGET_VINEGARS 1148
#define QRUOV_BUDGET_OILS 168
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_5_q127_l10, name)

#include "qruov_api.h"

#endif
