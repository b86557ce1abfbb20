/* PERK v1.1, a signature scheme on the permuted kernel problem, by Aaraj, Bettaieb, Bidoux,
 * Budroni, Dyseryn, Esser, Gaborit, Kulkarni, Mateu, Palumbi, Perin and Tillich.
 * signature_api.h describes the calls. A signed message is the signature, then the message.
 *
 * To save RAM, every profile but avx2 borrows the signature buffer for secrets until it returns. */
#ifndef PERK_API_H
#define PERK_API_H

#include "perk_profile.h"

#define CRYPTO_ALGNAME "PERK"
#define SCHEME_NAME(name) PERK_NAME(name)
#define SCHEME_MESSAGE_FIRST 0
/* The salt is hashed before the message. It is drawn together with the master seed. */
#define SCHEME_KEPT_BYTES (3 * PERK_SEED_BYTES)
#define SCHEME_KEPT_SIGNATURE_BYTES (2 * PERK_SEED_BYTES)

#include "signature_api.h"

#endif
