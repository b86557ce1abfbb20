/* Not a KEM: a hash with a KEM's interface, for testing the framework. */
#include <stdint.h>

#define CRYPTO_ALGNAME "Toy KEM"
#define CRYPTO_PUBLICKEYBYTES 16
#define CRYPTO_SECRETKEYBYTES 17
#define CRYPTO_CIPHERTEXTBYTES 24
#define CRYPTO_BYTES 32

/* As in many of pqm4's folders, a call is a macro. */
#define crypto_kem_enc(ct, ss, pk) toy_encapsulate(ct, ss, pk, 0)

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int toy_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk, int unused);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
