/* SUPERCOP's form of SHA-512's compression: the state is 64 bytes, high byte first. It takes the
 * input's whole blocks, and returns how many bytes are left over. */
#ifndef CRYPTO_HASHBLOCKS_SHA512_H
#define CRYPTO_HASHBLOCKS_SHA512_H

int crypto_hashblocks_sha512(unsigned char *state, const unsigned char *input,
                             unsigned long long length);

#endif
