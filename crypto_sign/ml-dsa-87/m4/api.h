/* ml-dsa-87. Read mldsa_api.h and signature_api.h for the calls. */
#ifndef ML_DSA_87_API_H
#define ML_DSA_87_API_H

#define CRYPTO_ALGNAME "ML-DSA-87"
#define CRYPTO_PUBLICKEYBYTES 2592
#define CRYPTO_SECRETKEYBYTES 4896
#define CRYPTO_BYTES 4627

#define MLDSA_ROWS 8    /* k */
#define MLDSA_COLUMNS 7 /* l */
#define MLDSA_ETA 2
#define MLDSA_WEIGHT 60 /* tau */
#define MLDSA_LOG_GAMMA1 19
#define MLDSA_STEPS 16            /* (q - 1) / (2 gamma2) */
#define MLDSA_MOST_HINTS 75       /* omega */
#define MLDSA_COMMITMENT_BYTES 64 /* lambda / 4 */
#define MLDSA_NAME(name) MLDSA_PREFIXED(ml_dsa_87, name)

#include "mldsa_api.h"

#endif
