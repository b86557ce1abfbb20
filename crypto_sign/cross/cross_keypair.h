/* crypto_sign_keypair, for a file that has defined struct generator and derive_public_key. */

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, CRYPTO_SECRETKEYBYTES) != 0) {
        wipe(pk, CRYPTO_PUBLICKEYBYTES);
        wipe(sk, CRYPTO_SECRETKEYBYTES);
        return -1;
    }
    struct generator work;
    memset(&work, 0, sizeof work);
    derive_public_key(pk, sk, &work);
    wipe(&work, sizeof work);
    wipe_stack();
    return 0;
}
