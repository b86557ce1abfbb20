/* qruov-1-q7-l10. Read qruov_api.h and signature_api.h for the calls. */
#ifndef QRUOV_1_Q7_L10_API_H
#define QRUOV_1_Q7_L10_API_H

#define CRYPTO_ALGNAME "qruov1q7l10v740m100shake"
#define CRYPTO_PUBLICKEYBYTES 20641
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 331

#define QRUOV_Q 7
#define QRUOV_DEGREE 10    /* l */
#define QRUOV_VINEGARS 740 /* v */
#define QRUOV_OILS 100     /* m */
#define QRUOV_SALT_BYTES 16
#define QRUOV_BUDGET_A 32629 /* the most bytes that sampling each may read */
#define QRUOV_BUDGET_B 8947
#define QRUOV_BUDGET_VINEGARS 1024
#define QRUOV_BUDGET_OILS 201
#define QRUOV_NAME(name) QRUOV_PREFIXED(qruov_1_q7_l10, name)

#include "qruov_api.h"

#endif
