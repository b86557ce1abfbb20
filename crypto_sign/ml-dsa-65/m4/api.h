/* ml-dsa-65. Read mldsa_api.h and signature_api.h for the calls. */
#ifndef ML_DSA_65_API_H
#define ML_DSA_65_API_H

#define CRYPTO_ALGNAME "ML-DSA-65"
#define CRYPTO_PUBLICKEYBYTES 1952
#define CRYPTO_SECRETKEYBYTES 4032
#define CRYPTO_BYTES 3309

#define MLDSA_ROWS 6    /* k */
#define MLDSA_COLUMNS 5 /* l */
#define MLDSA_ETA 4
#define MLDSA_WEIGHT 49 /* tau */
#define MLDSA_LOG_GAMMA1 19
#define MLDSA_STEPS 16            /* (q - 1) / (2 gamma2) */
#define MLDSA_MOST_HINTS 55       /* omega */
#define MLDSA_COMMITMENT_BYTES 48 /* lambda / 4 */
#define MLDSA_NAME(name) MLDSA_PREFIXED(ml_dsa_65, name)

#include "mldsa_api.h"

#endif
