/* What a scheme with prepared keys supplies beside the calls of pieces.h.
 *
 * Its api.h defines SCHEME_PREPARED_WORDS, and SCHEME_PREPARED_LAYOUT, which must go up whenever
 * the meaning of those words changes. They are the same for all profiles, on a board and on a host.
 */
#ifndef SIGM4_PREPARED_H
#define SIGM4_PREPARED_H

#include "pieces.h"

#ifdef CRYPTO_SIGN_PREPARED
#define scheme_prepare SCHEME_NAME(prepare_words)
#define scheme_begin_signing_prepared SCHEME_NAME(begin_signing_prepared)
#define scheme_sign_prepared SCHEME_NAME(end_signing_prepared)
#define scheme_begin_verifying_prepared SCHEME_NAME(begin_verifying_prepared)
#define scheme_verify_prepared SCHEME_NAME(end_verifying_prepared)
#define scheme_verify_prepared_by_reader SCHEME_NAME(end_verifying_prepared_by_reader)

#define PREPARED_MAGIC UINT32_C(0x34504753) /* "SGP4" */

/* Sets differ in the size of their keys or of their signatures. */
static inline bool has_our_layout(const crypto_sign_prepared *prepared) {
    return prepared != NULL && prepared->layout[0] == PREPARED_MAGIC &&
           prepared->layout[1] == SCHEME_PREPARED_LAYOUT &&
           prepared->layout[2] == CRYPTO_PUBLICKEYBYTES && prepared->layout[3] == CRYPTO_BYTES;
}

/* False for a key that a verifier would refuse. */
bool scheme_prepare(uint32_t words[SCHEME_PREPARED_WORDS], const uint8_t *pk);

/* As their namesakes, with `pieces->prepared`. The first also fails for another key's. */
bool scheme_begin_signing_prepared(struct pieces *pieces);
bool scheme_sign_prepared(struct pieces *pieces, uint8_t *signature, const struct move *move);
void scheme_begin_verifying_prepared(struct pieces *pieces);
int scheme_verify_prepared(struct pieces *pieces);
int scheme_verify_prepared_by_reader(struct pieces *pieces);

/* One of two expressions, by the kind of key that the init had. */
#define IF_PREPARED(pieces, then, otherwise) ((pieces)->prepared != NULL ? (then) : (otherwise))

#ifdef SIGM4_HARDENED
NOINLINE int ONCE(init_prepared)(run_state *, const uint8_t *sk,
                                 const crypto_sign_prepared *prepared AND_DRAWS);
NOINLINE int ONCE(verify_init_prepared)(run_state *, const uint8_t *sig, size_t siglen,
                                        const crypto_sign_prepared *);
NOINLINE int ONCE(verify_init_from_prepared)(run_state *, crypto_sign_reader *, void *context,
                                             size_t siglen, const crypto_sign_prepared *);
#endif
#else
#define IF_PREPARED(pieces, then, otherwise) (otherwise)
#endif

#endif
