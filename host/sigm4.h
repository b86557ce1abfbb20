/* libsigm4: ML-DSA, PERK, CROSS and QR-UOV on the host, with the bytes of the Cortex-M4 code.
 *
 *     cc program.c $(pkg-config --cflags --libs sigm4)
 *
 * Any call may run in several threads at once. Randomness comes from the operating system. No
 * secret decides a branch or an address.
 *
 * The work is done on stacks that the library maps, one for each call in progress, and keeps for
 * later calls until it is unloaded. A signal handler that interrupts a call runs there too, unless
 * it has an alternate stack. A call that is left by a jump never gives its stack back.
 *
 * The fastest code that the processor can run is chosen at the first call. The environment variable
 * SIGM4_CPU, set to "portable" or "avx2", rules out what is beyond that. */
#ifndef SIGM4_H
#define SIGM4_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The most that any call takes of its caller's stack, besides what a source of randomness takes. */
#define SIGM4_CALLER_STACK_BYTES (16 * 1024)

#define SIGM4_RESULT __attribute__((warn_unused_result)) enum sigm4_status

enum sigm4_status {
    SIGM4_OK,
    SIGM4_REJECTED,      /* that is no signature of this message under this key */
    SIGM4_MALFORMED_KEY, /* a secret key whose parts do not belong together */
    SIGM4_NO_RANDOMNESS,
    SIGM4_NO_MEMORY,    /* no stack could be mapped, so nothing was written or checked */
    SIGM4_UNREADABLE,   /* a reader failed */
    SIGM4_OUT_OF_ORDER, /* a call that does not fit those before it */
    SIGM4_UNSUPPORTED,  /* the scheme does not have that call, or takes no context */
    SIGM4_CONTEXT_TOO_LONG
};

/* Only the library makes these, and later releases may add fields at the end. */
struct sigm4_scheme {
    const char *name;
    size_t public_key_bytes, secret_key_bytes, signature_bytes;
};

/* By a name such as "cross-rsdp-1-fast", or by counting from 0. NULL if there is none. */
const struct sigm4_scheme *sigm4_find(const char *name);
const struct sigm4_scheme *sigm4_scheme_at(size_t index);

/* "portable", "avx2", or "avx512" where the AVX2 code also hashes eight wide. */
const char *sigm4_cpu(void);

/* Keys and signatures have the sizes that the scheme gives. No buffer may overlap another. */
SIGM4_RESULT sigm4_keypair(const struct sigm4_scheme *scheme, uint8_t *pk, uint8_t *sk);

/* The pair that a seed stands for, which only ML-DSA supports. The seed is as secret as the key. */
SIGM4_RESULT sigm4_keypair_from_seed(const struct sigm4_scheme *scheme, uint8_t *pk, uint8_t *sk,
                                     const uint8_t seed[32]);

/* Derives the public key again, which takes as long as making the pair did. */
SIGM4_RESULT sigm4_public_key(const struct sigm4_scheme *scheme, uint8_t *pk, const uint8_t *sk);

/* `signature` never holds a secret, here or in a final call. */
SIGM4_RESULT sigm4_sign(const struct sigm4_scheme *scheme, uint8_t *signature,
                        const uint8_t *message, size_t length, const uint8_t *sk);

/* Only SIGM4_OK accepts the signature, and only SIGM4_REJECTED says that it is wrong. */
SIGM4_RESULT sigm4_verify(const struct sigm4_scheme *scheme, const uint8_t *signature,
                          size_t signature_length, const uint8_t *message, size_t length,
                          const uint8_t *pk);

/* In pieces: an init, any number of updates, and then the final call or sigm4_abort, which both
 * wipe the state. If an init fails, the final call gives the same status. Keys and the signature
 * must stay in place, unchanged, until the final call.
 *
 * A state holds no resource. It may be copied, or cross a fork, and each copy finished by itself,
 * since a signature's randomness also depends on the key and the whole message. */
struct sigm4_state {
    uint64_t opaque[128];
};

/* Copies `length` bytes from `offset` on, and returns 0. After any other result it is not called
 * again. No byte is asked for twice. It runs on the caller's stack, and may call the library. */
typedef int sigm4_reader(void *context, size_t offset, uint8_t *out, size_t length);

SIGM4_RESULT sigm4_sign_init(const struct sigm4_scheme *scheme, struct sigm4_state *state,
                             const uint8_t *sk);
SIGM4_RESULT sigm4_verify_init(const struct sigm4_scheme *scheme, struct sigm4_state *state,
                               const uint8_t *signature, size_t signature_length,
                               const uint8_t *pk);

/* For a signature that is not in memory. */
SIGM4_RESULT sigm4_verify_init_from(const struct sigm4_scheme *scheme, struct sigm4_state *state,
                                    sigm4_reader *reader, void *context, size_t signature_length,
                                    const uint8_t *pk);

/* For a public key that is not in memory, which only QR-UOV supports. */
SIGM4_RESULT sigm4_verify_init_key_from(const struct sigm4_scheme *scheme,
                                        struct sigm4_state *state, const uint8_t *signature,
                                        size_t signature_length, sigm4_reader *reader,
                                        void *context);

/* For a signature that comes after its message, and goes to sigm4_verify_final_with. PERK does not
 * support that, because it hashes the signature's salt before the message. */
SIGM4_RESULT sigm4_verify_init_late(const struct sigm4_scheme *scheme, struct sigm4_state *state,
                                    const uint8_t *pk);

/* Between an init and the first update: binds the signature to a purpose. ML-DSA takes up to 255
 * bytes, and the others only none. If this fails, the final call gives the same status. */
SIGM4_RESULT sigm4_set_context(struct sigm4_state *state, const uint8_t *context, size_t length);

/* `piece` may be NULL if `length` is 0. */
void sigm4_update(struct sigm4_state *state, const uint8_t *piece, size_t length);

SIGM4_RESULT sigm4_sign_final(struct sigm4_state *state, uint8_t *signature);
SIGM4_RESULT sigm4_verify_final(struct sigm4_state *state);

/* Draws no randomness, so that a build can be repeated. Only ML-DSA supports it. */
SIGM4_RESULT sigm4_sign_final_deterministic(struct sigm4_state *state, uint8_t *signature);

/* With this signature in the place of any that the init had, which need not be there any more. It
 * is out of order if the two differ in bytes that were hashed before the message. */
SIGM4_RESULT sigm4_verify_final_with(struct sigm4_state *state, const uint8_t *signature,
                                     size_t signature_length);

void sigm4_abort(struct sigm4_state *state);

/* For known-answer tests: takes this thread's randomness from `source`, which returns 0 on success,
 * until it is called again with NULL. Signers use those bytes unmixed, as their specifications do,
 * so signing twice with the same ones gives the key away. `source` runs on the caller's stack, and
 * may call the library. */
void sigm4_use_randomness(int (*source)(uint8_t *output, size_t length));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
