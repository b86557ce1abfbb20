/* CROSS 2.2, the codes and restricted objects signature scheme, by Baldi, Barenghi, Battagliola,
 * Bitzer, Gianvecchio, Karl and others.
 * signature_api.h describes the calls. A signed message is the message, then the signature.
 *
 * Until signing returns, the signature buffer holds digests and enciphered seeds. They may be
 * public, but must not change.
 */
#ifndef CROSS_API_H
#define CROSS_API_H

#include "cross_profile.h"

#define CRYPTO_ALGNAME "CROSS"
#define SCHEME_NAME(name) CROSS_NAME(name)
#define SCHEME_MESSAGE_FIRST 1
#define SCHEME_KEPT_BYTES 0 /* the message is hashed by itself */
#define SCHEME_KEPT_SIGNATURE_BYTES 0

#include "signature_api.h"

#endif
