/* What the calls of a hardened build have in common. Its state is those of two runs. */
#ifndef SIGM4_TWICE_CALLS_H
#define SIGM4_TWICE_CALLS_H

#include "prepared.h"

#ifdef SIGM4_HARDENED
#include "twice.h"

#define pieces_witness SCHEME_NAME(pieces_witness)
#define pieces_release SCHEME_NAME(pieces_release)

_Static_assert(CRYPTO_SIGN_ACCEPTED == TWICE_ACCEPTED, "a verdict is passed on as it is");

/* This run's half of the parameter `state`. */
#define OWN_STATE ((run_state *)OWN(state) + run)

#define RETURN_IF_BOTH(call)                                                                       \
    JUDGE_TWICE(verdict, call);                                                                    \
    return result_of_verdict(verdict)

/* For a call on OWN_STATE, whose failure ends the other run too. */
#define OR_ABORT(call) or_abort((call), &OWN(state))

static inline int or_abort(int result, crypto_sign_state *const volatile *state) {
    if (result != 0) {
        crypto_sign_abort(*state);
    }
    return result;
}

/* What randombytes has given in the first run, for the second. It starts as zeros. */
struct draws {
    uint8_t bytes[96];
    size_t drawn, taken;
    bool has_failed;
};

/* Both runs sign into the caller's buffer, which is hashed after each. It starts as zeros. */
struct signing {
    struct draws draws;
    /* As the first run that signs has them. One that writes beside them is then found out. */
    uint8_t *signature;
    size_t *length;
    unsigned signatures, failures; /* of runs, of which a glitch can make more than two */
    uint32_t difference[8];        /* of the two digests */
};

/* `call` is a run, which may take `&signing.draws`. The other two are where it has put its output,
 * and may use its `result`. */
#define RETURN_SIGNED(call, signature, length)                                                     \
    struct signing signing = {.signatures = 0};                                                    \
    int result;                                                                                    \
    IN_EACH_RUN((result = (call), pieces_witness(&signing, result, signature, length)));           \
    return pieces_release(&signing)

/* The parameter `m`, which the first run may have moved into `sm`. */
#define OWN_MESSAGE                                                                                \
    (run && signing.signatures ? OWN(sm) + (SCHEME_MESSAGE_FIRST ? 0 : CRYPTO_BYTES) : OWN(m))

void pieces_witness(struct signing *signing, int result, uint8_t *signature, size_t *length);
int pieces_release(struct signing *signing);
#endif

#endif
