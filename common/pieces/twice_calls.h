/* What the calls of a hardened build have in common. Its state is those of two runs. */
#ifndef SIGM4_TWICE_CALLS_H
#define SIGM4_TWICE_CALLS_H

#include "pieces.h"

#ifdef SIGM4_HARDENED
#include "twice.h"

#define pieces_begin_run SCHEME_NAME(pieces_begin_run)
#define pieces_end_run SCHEME_NAME(pieces_end_run)
#define pieces_witness SCHEME_NAME(pieces_witness)
#define pieces_hash_output SCHEME_NAME(pieces_hash_output)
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
    /* As the first run has them. A second run that writes beside them is then found out. */
    uint8_t *signature;
    size_t *length;
    unsigned runs, signatures;
    uint32_t difference[8]; /* of the two digests */
};

/* `call` is a run. It takes `&signing`, and ends with pieces_witness. */
#define RETURN_SIGNED(call)                                                                        \
    struct signing signing = {.runs = 0};                                                          \
    IN_EACH_RUN((call, pieces_hash_output(&signing)));                                             \
    return pieces_release(&signing)

/* A run's init, and its end. That takes the message of `move` as a last piece, signs, and is
 * witnessed. It fails if the init has. */
int pieces_begin_run(run_state *state, struct draws *draws, const uint8_t *sk);
void pieces_end_run(struct signing *signing, run_state *state, uint8_t *signature, size_t *length,
                    struct move *move);

void pieces_witness(struct signing *signing, bool is_signed, uint8_t *signature, size_t *length,
                    size_t total);
void pieces_hash_output(struct signing *signing);
int pieces_release(struct signing *signing);
#endif

#endif
