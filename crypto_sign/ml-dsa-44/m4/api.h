/* ml-dsa-44. Read mldsa_api.h and signature_api.h for the calls. */
#ifndef ML_DSA_44_API_H
#define ML_DSA_44_API_H

#define CRYPTO_ALGNAME "ML-DSA-44"
#define CRYPTO_PUBLICKEYBYTES 1312
#define CRYPTO_SECRETKEYBYTES 2560
#define CRYPTO_BYTES 2420

#define MLDSA_ROWS 4    /* k */
#define MLDSA_COLUMNS 4 /* l */
#define MLDSA_ETA 2
#define MLDSA_WEIGHT 39 /* tau */
#define MLDSA_LOG_GAMMA1 17
#define MLDSA_STEPS 44            /* (q - 1) / (2 gamma2) */
#define MLDSA_MOST_HINTS 80       /* omega */
#define MLDSA_COMMITMENT_BYTES 32 /* lambda / 4 */
#define MLDSA_NAME(name) MLDSA_PREFIXED(ml_dsa_44, name)

#include "mldsa_api.h"

#endif
