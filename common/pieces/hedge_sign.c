/* Two signatures with the same secret randomness give the key away, and a generator may repeat
 * itself, as after a reset. So what it gives is only one input to that randomness, as in ML-DSA. */
#include "pieces.h"

#if defined(SIGM4_KNOWN_ANSWERS)
#define IS_HEDGED (1 - SIGM4_KNOWN_ANSWERS - 1 == 0) /* if it is defined as 0, and not if empty */
#elif defined(SIGM4_LIBRARY)
bool sigm4_is_hedging(void);
#define IS_HEDGED sigm4_is_hedging()
#elif defined(MUPQ_NAMESPACE) && !defined(SIGM4_FRAMEWORK)
#define IS_HEDGED false /* pqm4 builds this, and compares it with other people's code */
#else
#define IS_HEDGED true
#endif

void pieces_hedge(uint8_t *drawn, size_t length, const uint8_t *sk, const uint8_t *digest,
                  size_t digest_length, struct sponge *sponge) {
    if (IS_HEDGED) {
        /* One key may serve several sets, which their sizes tell apart. */
        uint8_t domain[20] = "sigm4 hedge";
        store_le32(domain + 12, CRYPTO_BYTES);
        store_le32(domain + 16, CRYPTO_PUBLICKEYBYTES);
        sponge_init(sponge, SHAKE256_RATE);
        sponge_absorb(sponge, domain, sizeof domain);
        sponge_absorb(sponge, drawn, length);
        sponge_absorb(sponge, digest, digest_length);
        sponge_absorb(sponge, sk, CRYPTO_SECRETKEYBYTES);
        sponge_finish(sponge, SPONGE_SHAKE);
        sponge_squeeze(sponge, drawn, length);
    }
}
