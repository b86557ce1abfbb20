/* The calls of every scheme. Include api.h, which gives the sizes of one set and then this file.
 *
 * - Every call that has a result returns 0 on success and -1 on failure.
 * - Buffers may have any alignment. Keys overlap nothing.
 * - There is no heap and no static state. Secrets are wiped from the stack before a call returns.
 * - From outside the code needs <string.h> and randombytes(). If that fails, so does the call.
 * - A signature's randomness is hedged: derived from randombytes(), the key and the message. So a
 *   generator that repeats itself does not give the key away. SIGM4_KNOWN_ANSWERS switches that
 *   off, for the bytes of a scheme's specification, and so does a build by pqm4. For tests only.
 * - Until signing returns, the signature buffer is working memory, which nothing else may write.
 *   It never holds a secret, unless CRYPTO_SIGN_BORROWS_OUTPUT is defined below. Define
 *   SIGM4_NO_BORROWING for such a signer to take CRYPTO_BYTES more stack instead.
 * - Where the compiler may use an FPU, key generation and signing wipe d0 to d7, into which it can
 *   spill secrets. A task that calls them therefore carries an FPU context from then on.
 *
 * The assembly, which `ref` does not have, follows Arm's standard calling convention whatever the
 * compiler's options are. It can run at any address, and from memory that is only executable.
 *
 * - It borrows every register while it runs, so an interrupt handler cannot rely on a reserved one.
 *   The build stops if any of r8 to r11 is reserved, as by -ffixed-r9, -msingle-pic-base or -frwpi.
 *   Define SIGM4_MAY_BORROW_REGISTERS if no handler relies on it. The build does not notice
 *   -ffixed-r4 to -ffixed-r7, nor -fcall-saved-r12 and its like. Use `ref` with those.
 * - It has no stack protector, no tables for unwinding exceptions, and none of the instructions of
 *   -mbranch-protection. It calls nothing, and is only called directly.
 * - It finds its tables by a movw and movt relative to the PC, even under -mword-relocations or
 *   -mno-movt. So constants must keep their distance from the code once they are linked. */
#ifndef SIGM4_SIGNATURE_API_H
#define SIGM4_SIGNATURE_API_H

#if defined(SCHEME_MAY_BORROW_OUTPUT) && !defined(SIGM4_NO_BORROWING)
#define CRYPTO_SIGN_BORROWS_OUTPUT 1
#endif

#if defined(SCHEME_PREPARED_WORDS) && !defined(SIGM4_NO_PREPARED)
#define CRYPTO_SIGN_PREPARED 1
#endif

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

#define crypto_sign_keypair SCHEME_NAME(crypto_sign_keypair)
#define crypto_sign SCHEME_NAME(crypto_sign)
#define crypto_sign_open SCHEME_NAME(crypto_sign_open)
#define crypto_sign_signature SCHEME_NAME(crypto_sign_signature)
#define crypto_sign_verify SCHEME_NAME(crypto_sign_verify)

#ifdef __GNUC__
#define CRYPTO_RESULT __attribute__((warn_unused_result)) int
#else
#define CRYPTO_RESULT int
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifndef SIGM4_VERIFY_ONLY
/* Writes CRYPTO_PUBLICKEYBYTES to pk and CRYPTO_SECRETKEYBYTES to sk; on failure, zeros. */
CRYPTO_RESULT crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

/* Writes the signed message to sm, CRYPTO_BYTES + mlen in all. m and sm may
 * overlap in any way. A failure (a malformed key, no randomness) sets *smlen to 0 and leaves
 * both buffers as they were. */
CRYPTO_RESULT crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk);

/* As crypto_sign, but writes only the CRYPTO_BYTES of the signature, which must not overlap m. */
CRYPTO_RESULT crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                    const uint8_t *sk);
#endif

/* Verifies sm and writes its message, smlen - CRYPTO_BYTES long, to m. m and sm may overlap in
 * any way. A failure sets *mlen to 0 and writes nothing to m. */
CRYPTO_RESULT crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                               const uint8_t *pk);

/* Returns 0 only if sig is a signature of m under pk. A signature has one accepted encoding. */
CRYPTO_RESULT crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                 const uint8_t *pk);

/* With SIGM4_HARDENED, as `sigm4 export --hardened` defines it, every call that signs or verifies
 * computes twice. No one glitch then makes a signer succeed with a wrong signature: it fails, and
 * leaves zeros in its place. No skip of up to four instructions makes a verifier return 0. But a
 * register can also be cleared, so use the calls that give a *verdict*, and test that twice. It is
 * CRYPTO_SIGN_ACCEPTED only for a good signature. */
#ifdef SIGM4_HARDENED
#define CRYPTO_SIGN_ACCEPTED UINT32_C(0xA5A5A5A5)
#define CRYPTO_SIGN_RUNS 2

#define crypto_sign_verdict SCHEME_NAME(crypto_sign_verdict)
uint32_t crypto_sign_verdict(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                             const uint8_t *pk);
#else
#define CRYPTO_SIGN_RUNS 1
#endif

#ifdef SCHEME_KEPT_BYTES
/* In pieces: an init, any number of updates, and then the final call or crypto_sign_abort. The
 * bytes are those of the calls above, and so is what randombytes() is asked for.
 *
 * - Keys and the signature must stay in place, unchanged, until the final call.
 * - If an init fails, so does the final call. So does a second final call, or one of the other
 *   kind.
 * - The final call and crypto_sign_abort wipe the state, and so does an init that fails.
 * - A state may be copied, and each copy finished with a message of its own. */
#define CRYPTO_SIGN_IN_PIECES 1

#define crypto_sign_init SCHEME_NAME(crypto_sign_init)
#define crypto_sign_final SCHEME_NAME(crypto_sign_final)
#define crypto_sign_verify_init SCHEME_NAME(crypto_sign_verify_init)
#define crypto_sign_verify_init_from SCHEME_NAME(crypto_sign_verify_init_from)
#define crypto_sign_verify_final SCHEME_NAME(crypto_sign_verify_final)
#define crypto_sign_abort SCHEME_NAME(crypto_sign_abort)
#ifdef SIGM4_HARDENED /* so that a caller with a state of the other size does not link */
#define crypto_sign_update SCHEME_NAME(crypto_sign_update_twice)
#else
#define crypto_sign_update SCHEME_NAME(crypto_sign_update)
#endif

typedef struct {
    union {
        uint64_t alignment;
        unsigned char bytes[CRYPTO_SIGN_RUNS * (208 + 8 * sizeof(void *) + SCHEME_KEPT_BYTES)];
    } opaque;
} crypto_sign_state;

/* Copies `length` >= 1 bytes from `offset` on, and returns 0. Any other result is a refusal, after
 * which it is not called again. The offsets come in no order, but no byte is asked for twice, and
 * none beyond the end. So the verdict is that on the bytes that it gave, whatever it would give
 * another time. A hardened build asks once in each of its runs, and both must accept. */
typedef int crypto_sign_reader(void *context, size_t offset, uint8_t *out, size_t length);

#ifndef SIGM4_VERIFY_ONLY
CRYPTO_RESULT crypto_sign_init(crypto_sign_state *state, const uint8_t *sk);

/* Writes CRYPTO_BYTES to sig. A failure sets *siglen to 0, and writes nothing to sig. */
CRYPTO_RESULT crypto_sign_final(crypto_sign_state *state, uint8_t *sig, size_t *siglen);
#endif

CRYPTO_RESULT crypto_sign_verify_init(crypto_sign_state *state, const uint8_t *sig, size_t siglen,
                                      const uint8_t *pk);

/* For a signature that is not in memory. This call and the final one may call the reader. */
CRYPTO_RESULT crypto_sign_verify_init_from(crypto_sign_state *state, crypto_sign_reader *reader,
                                           void *context, size_t siglen, const uint8_t *pk);

#ifdef CRYPTO_SIGN_READS_KEYS
/* Likewise, for a public key that is not in memory. */
#define crypto_sign_verify_init_key_from SCHEME_NAME(crypto_sign_verify_init_key_from)
CRYPTO_RESULT crypto_sign_verify_init_key_from(crypto_sign_state *state, const uint8_t *sig,
                                               size_t siglen, crypto_sign_reader *reader,
                                               void *context);
#endif

#ifdef CRYPTO_SIGN_PREPARED
/* A *prepared key* is a public key with all that follows from it worked out, which saves most of
 * the hashing. It is public, has no pointers, and is used where it lies, so it must stay there
 * until the final call. Nothing checks its words: protect it against change as you would the key.
 *
 * These inits give the bytes and the verdicts of those above, and the same calls follow them. They
 * fail if the prepared key is of another set or layout, or is not the secret key's. The final calls
 * link the code for both kinds of key, unless SIGM4_NO_PREPARED is defined. */
#define crypto_sign_prepare SCHEME_NAME(crypto_sign_prepare)
#define crypto_sign_init_prepared SCHEME_NAME(crypto_sign_init_prepared)
#define crypto_sign_verify_init_prepared SCHEME_NAME(crypto_sign_verify_init_prepared)
#define crypto_sign_verify_init_from_prepared SCHEME_NAME(crypto_sign_verify_init_from_prepared)

typedef struct {
    uint32_t layout[4]; /* which fills one line of an STM32's flash */
    uint32_t words[SCHEME_PREPARED_WORDS];
} crypto_sign_prepared;

/* It fails for a key that a verifier would refuse, and then leaves one that no init takes. */
CRYPTO_RESULT crypto_sign_prepare(crypto_sign_prepared *prepared, const uint8_t *pk);

#ifndef SIGM4_VERIFY_ONLY
CRYPTO_RESULT crypto_sign_init_prepared(crypto_sign_state *state, const uint8_t *sk,
                                        const crypto_sign_prepared *prepared);
#endif
CRYPTO_RESULT crypto_sign_verify_init_prepared(crypto_sign_state *state, const uint8_t *sig,
                                               size_t siglen, const crypto_sign_prepared *prepared);
CRYPTO_RESULT crypto_sign_verify_init_from_prepared(crypto_sign_state *state,
                                                    crypto_sign_reader *reader, void *context,
                                                    size_t siglen,
                                                    const crypto_sign_prepared *prepared);
#endif

/* Returns 0 only if the signature is one of all the pieces in a row. */
CRYPTO_RESULT crypto_sign_verify_final(crypto_sign_state *state);

#ifdef SIGM4_HARDENED
#define crypto_sign_verdict_final SCHEME_NAME(crypto_sign_verdict_final)
uint32_t crypto_sign_verdict_final(crypto_sign_state *state);
#endif

/* m may be NULL if mlen is 0. */
void crypto_sign_update(crypto_sign_state *state, const uint8_t *m, size_t mlen);
void crypto_sign_abort(crypto_sign_state *state);
#endif

#ifdef __cplusplus
}
#endif
#endif
#endif
