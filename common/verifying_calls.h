/* The two calls that verify, for a file whose function SCHEME_VERDICT takes the arguments of the
 * first and returns 0 if it accepts. */

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return SCHEME_VERDICT(sig, siglen, m, mlen, pk) == 0 ? 0 : -1;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES) {
        return -1;
    }
    const size_t length = smlen - CRYPTO_BYTES;
    const uint8_t *message = SCHEME_MESSAGE_FIRST ? sm : sm + CRYPTO_BYTES;
    if (crypto_sign_verify(SCHEME_MESSAGE_FIRST ? sm + length : sm, CRYPTO_BYTES, message, length,
                           pk) != 0) {
        return -1;
    }
    if (length > 0) {
        memmove(m, message, length);
    }
    *mlen = length;
    return 0;
}
