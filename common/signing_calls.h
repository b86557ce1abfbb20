/* The two calls that sign, for a file that has defined
 *
 *     static int sign(uint8_t *signature, uint8_t *moved, const uint8_t *message, size_t length,
 *                     const uint8_t *sk);
 *
 * which moves the message to `moved` unless that is NULL, and writes nothing if it fails. */

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    int status = sign(sig, NULL, m, mlen, sk);
    *siglen = status == 0 ? CRYPTO_BYTES : 0;
    return status;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    int status = -1;
    if (mlen <= SIZE_MAX - CRYPTO_BYTES) {
        status = SCHEME_MESSAGE_FIRST ? sign(sm + mlen, sm, m, mlen, sk)
                                      : sign(sm, sm + CRYPTO_BYTES, m, mlen, sk);
    }
    *smlen = status == 0 ? CRYPTO_BYTES + mlen : 0;
    return status;
}
