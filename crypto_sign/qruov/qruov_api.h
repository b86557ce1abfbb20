/* QR-UOV, round 3, with the SHAKE generator: unbalanced oil and vinegar over a quotient ring, by
 * Furue, Ikematsu, Hoshino, Takagi and others.
 * signature_api.h describes the calls. A signed message is the signature, then the message.
 *
 * The signature buffer never holds secrets, and the public key may stay in flash or come from a
 * reader. Signing fails with probability below 2^-62, and may then simply be tried again.
 *
 * Signing's time shows which random symbols were holes, whether it failed, and how many salts it
 * tried. The last tells something of the rank of the secret linear system. */
#ifndef QRUOV_API_H
#define QRUOV_API_H

#include "qruov_profile.h"

#define SCHEME_NAME(name) QRUOV_NAME(name)
#define SCHEME_MESSAGE_FIRST 0
#define SCHEME_KEPT_BYTES 16 /* the public seed, which is hashed before the message */
#define SCHEME_KEPT_SIGNATURE_BYTES 0
#define CRYPTO_SIGN_READS_KEYS 1

/* A prepared key has the public seed, and a byte for each digit of each equation. A signer's init
 * compares that seed with the one that the secret key gives. All else that a signer reads of the
 * prepared key was expanded from the seed. */
#define QRUOV_EQUATION_DIGITS                                                                      \
    ((QRUOV_VINEGARS + QRUOV_OILS) * ((QRUOV_VINEGARS + QRUOV_OILS) / QRUOV_DEGREE + 1) / 2)
#define QRUOV_EQUATION_WORDS ((QRUOV_EQUATION_DIGITS + 15) / 16 * 4)
#define SCHEME_PREPARED_WORDS (4 + QRUOV_OILS * QRUOV_EQUATION_WORDS)
#define SCHEME_PREPARED_LAYOUT 1

#include "signature_api.h"

#endif
