/* qruov-5-q7-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_5_Q7_L10_API_H
#define QRUOV_5_Q7_L10_API_H

#define CRYPTO_ALGNAME "qruov5q7l10v1490m190shake"
#define CRYPTO_PUBLICKEYBYTES 135391
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 662

#define QRUOV_Q 7
#define QRUOV_DEGREE 10     /* l */
#define QRUOV_VINEGARS 1490 /* v */
#define QRUOV_OILS 190      /* m */
#define QRUOV_SALT_BYTES 32
#define QRUOV_BUDGET_A 130305 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 33694
#define QRUOV_BUDGET_VINEGARS 2065
#define QRUOV_BUDGET_OILS 391
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_5_q7_l10, name)

#include "qruov_api.h"

#endif
