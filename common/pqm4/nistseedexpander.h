/* The seed expander of NIST's submission package: AES-256 in counter mode, whose nonce is the
 * diversifier and the most bytes that may be drawn. Both calls return RNG_SUCCESS or the error. */
#ifndef NISTSEEDEXPANDER_H
#define NISTSEEDEXPANDER_H

#include "aes.h"

#define NISTSEEDEXPANDER_SEED_LEN AES256_KEYBYTES

#define RNG_SUCCESS 0
#define RNG_BAD_MAXLEN (-1)
#define RNG_BAD_OUTBUF (-2)
#define RNG_BAD_REQ_LEN (-3)

typedef struct {
    aes256ctx cipher;
    uint8_t counter[AES_BLOCKBYTES], block[AES_BLOCKBYTES];
    uint32_t drawn, limit;
} AES_XOF_struct;

/* The diversifier has 8 bytes. Fewer than `limit` bytes, which is below 2^32, can be drawn. */
int seedexpander_init(AES_XOF_struct *state, const uint8_t *seed, const uint8_t *diversifier,
                      size_t limit);
int seedexpander(AES_XOF_struct *state, uint8_t *output, size_t length);

#endif
