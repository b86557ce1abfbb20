/* SUPERCOP's way of marking bytes as public, which `sigm4 ct` trusts as it does our own. */
#ifndef CRYPTO_DECLASSIFY_H
#define CRYPTO_DECLASSIFY_H

#include "declassify.h"

#define crypto_declassify(bytes, length) DECLASSIFY_BYTES(bytes, length, "its authors say so")

#endif
