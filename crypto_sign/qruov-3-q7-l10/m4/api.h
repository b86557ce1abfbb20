/* qruov-3-q7-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_3_Q7_L10_API_H
#define QRUOV_3_Q7_L10_API_H

#define CRYPTO_ALGNAME "qruov3q7l10v1100m140shake"
#define CRYPTO_PUBLICKEYBYTES 55141
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 489

#define QRUOV_Q 7
#define QRUOV_DEGREE 10     /* l */
#define QRUOV_VINEGARS 1100 /* v */
#define QRUOV_OILS 140      /* m */
#define QRUOV_SALT_BYTES 24
#define QRUOV_BUDGET_A 71432 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 18461
#define QRUOV_BUDGET_VINEGARS 1526
#define QRUOV_BUDGET_OILS 289
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_3_q7_l10, name)

#include "qruov_api.h"

#endif
