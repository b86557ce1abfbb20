/* The calls in pieces. */
#include "bytes.h"
#include "calls.h"
#include "randomness.h"
#include "stacks.h"

enum task {
    NOTHING,
    SIGNING,
    VERIFYING
};

/* What a struct sigm4_state holds. None of it points into it, so it can be copied. */
struct __attribute__((may_alias)) state {
    uint64_t of_the_scheme[SIGM4_SCHEME_STATE_BYTES / 8];
    const struct sigm4_calls *set;
    enum task task;
    enum sigm4_status status; /* the first failure, or else the last step's success */
    bool is_past_context;
    const uint8_t *sk;
    uint8_t *new_signature;
    struct sigm4_source signature, pk;
    sigm4_reader *reader;
    void *context;
};

_Static_assert(sizeof(struct state) <= sizeof(struct sigm4_state), "the state's size");

struct reading {
    struct state *state;
    size_t offset, length;
    uint8_t *out;
};

static void ask_the_reader(void *argument) {
    const struct reading *reading = argument;
    struct state *state = reading->state;
    if (state->reader(state->context, reading->offset, reading->out, reading->length) != 0) {
        state->status = SIGM4_UNREADABLE;
    }
}

static int read_on_callers_stack(void *state, size_t offset, uint8_t *out, size_t length) {
    sigm4_on_callers_stack(ask_the_reader, &(struct reading){state, offset, length, out});
    return ((struct state *)state)->status == SIGM4_UNREADABLE;
}

/* Unless the state has failed, runs a step, which sets its status. */
static enum sigm4_status run(void (*step)(void *), struct state *state) {
    if (state->status == SIGM4_OK) {
        state->status = SIGM4_NO_MEMORY;
        sigm4_on_own_stack(step, state);
    }
    return state->status;
}

static void judge_signing(struct state *state, int result, unsigned long earlier_failures) {
    state->status = result == 0                                       ? SIGM4_OK
                    : sigm4_randomness_failures() != earlier_failures ? SIGM4_NO_RANDOMNESS
                                                                      : SIGM4_MALFORMED_KEY;
}

static void judge_verifying(struct state *state, int result) {
    if (state->status != SIGM4_UNREADABLE) {
        state->status = result == 0 ? SIGM4_OK : SIGM4_REJECTED;
    }
}

static void begin_signing(void *argument) {
    struct state *state = argument;
    const unsigned long failures = sigm4_randomness_failures();
    judge_signing(state, state->set->pieces->sign_init(state, state->sk), failures);
}

static void end_signing(void *argument) {
    struct state *state = argument;
    const unsigned long failures = sigm4_randomness_failures();
    judge_signing(state, state->set->pieces->sign_final(state, state->new_signature), failures);
}

static void end_signing_deterministically(void *argument) {
    struct state *state = argument;
    const int result = state->set->pieces->sign_final_deterministic(state, state->new_signature);
    judge_signing(state, result, sigm4_randomness_failures());
}

static void begin_verifying(void *argument) {
    struct state *state = argument;
    judge_verifying(state,
                    state->set->pieces->verify_init(state, state->signature, state->pk, state));
}

static void end_verifying(void *argument) {
    struct state *state = argument;
    judge_verifying(state, state->set->pieces->verify_final(state, state->signature.bytes, state));
}

static struct state *fresh(struct sigm4_state *opaque, const struct sigm4_scheme *scheme,
                           enum task task) {
    struct state *state = (struct state *)opaque;
    sigm4_abort(opaque);
    state->set = (const struct sigm4_calls *)scheme;
    state->task = task;
    state->status = state->set->pieces != NULL ? SIGM4_OK : SIGM4_UNSUPPORTED;
    return state;
}

static void require(struct state *state, bool holds, enum sigm4_status otherwise) {
    if (state->status == SIGM4_OK && !holds) {
        state->status = otherwise;
    }
}

enum sigm4_status sigm4_sign_init(const struct sigm4_scheme *scheme, struct sigm4_state *opaque,
                                  const uint8_t *sk) {
    struct state *state = fresh(opaque, scheme, SIGNING);
    state->sk = sk;
    return run(begin_signing, state);
}

static struct state *fresh_verifier(struct sigm4_state *opaque, const struct sigm4_scheme *scheme,
                                    size_t signature_length, sigm4_reader *reader, void *context) {
    struct state *state = fresh(opaque, scheme, VERIFYING);
    require(state, signature_length == scheme->signature_bytes, SIGM4_REJECTED);
    state->reader = reader;
    state->context = context;
    return state;
}

enum sigm4_status sigm4_verify_init(const struct sigm4_scheme *scheme, struct sigm4_state *opaque,
                                    const uint8_t *signature, size_t signature_length,
                                    const uint8_t *pk) {
    struct state *state = fresh_verifier(opaque, scheme, signature_length, NULL, NULL);
    state->signature.bytes = signature;
    state->pk.bytes = pk;
    return run(begin_verifying, state);
}

enum sigm4_status sigm4_verify_init_from(const struct sigm4_scheme *scheme,
                                         struct sigm4_state *opaque, sigm4_reader *reader,
                                         void *context, size_t signature_length,
                                         const uint8_t *pk) {
    struct state *state = fresh_verifier(opaque, scheme, signature_length, reader, context);
    state->signature.reader = read_on_callers_stack;
    state->pk.bytes = pk;
    return run(begin_verifying, state);
}

enum sigm4_status sigm4_verify_init_key_from(const struct sigm4_scheme *scheme,
                                             struct sigm4_state *opaque, const uint8_t *signature,
                                             size_t signature_length, sigm4_reader *reader,
                                             void *context) {
    struct state *state = fresh_verifier(opaque, scheme, signature_length, reader, context);
    require(state, state->set->pieces && state->set->pieces->reads_keys, SIGM4_UNSUPPORTED);
    state->signature.bytes = signature;
    state->pk.reader = read_on_callers_stack;
    return run(begin_verifying, state);
}

enum sigm4_status sigm4_verify_init_late(const struct sigm4_scheme *scheme,
                                         struct sigm4_state *opaque, const uint8_t *pk) {
    struct state *state = fresh(opaque, scheme, VERIFYING);
    require(state, state->set->pieces && state->set->pieces->early_signature_bytes == 0,
            SIGM4_UNSUPPORTED);
    state->pk.bytes = pk;
    return run(begin_verifying, state);
}

enum sigm4_status sigm4_set_context(struct sigm4_state *opaque, const uint8_t *context,
                                    size_t length) {
    struct state *state = (struct state *)opaque;
    require(state, state->task != NOTHING && !state->is_past_context, SIGM4_OUT_OF_ORDER);
    state->is_past_context = true;
    if (state->status == SIGM4_OK && length > 0) {
        const struct sigm4_piece_calls *calls = state->set->pieces;
        state->status = calls->set_context == NULL                   ? SIGM4_UNSUPPORTED
                        : calls->set_context(state, context, length) ? SIGM4_OK
                                                                     : SIGM4_CONTEXT_TOO_LONG;
    }
    return state->status;
}

/* One sponge needs little stack, and a call that returns nothing must not fail for want of one. */
void sigm4_update(struct sigm4_state *opaque, const uint8_t *piece, size_t length) {
    struct state *state = (struct state *)opaque;
    if (state->task != NOTHING && state->status == SIGM4_OK) {
        state->is_past_context = true;
        state->set->pieces->update(state, piece, length);
    }
}

static enum sigm4_status finish(struct sigm4_state *opaque, enum task task, void (*step)(void *)) {
    struct state *state = (struct state *)opaque;
    const enum sigm4_status status = state->task == task ? run(step, state) : SIGM4_OUT_OF_ORDER;
    sigm4_abort(opaque);
    return status;
}

enum sigm4_status sigm4_sign_final(struct sigm4_state *opaque, uint8_t *signature) {
    ((struct state *)opaque)->new_signature = signature;
    return finish(opaque, SIGNING, end_signing);
}

enum sigm4_status sigm4_sign_final_deterministic(struct sigm4_state *opaque, uint8_t *signature) {
    struct state *state = (struct state *)opaque;
    state->new_signature = signature;
    if (state->task == SIGNING && state->status == SIGM4_OK) {
        require(state, state->set->pieces->sign_final_deterministic != NULL, SIGM4_UNSUPPORTED);
    }
    return finish(opaque, SIGNING, end_signing_deterministically);
}

enum sigm4_status sigm4_verify_final(struct sigm4_state *opaque) {
    struct state *state = (struct state *)opaque;
    require(state, state->signature.bytes || state->signature.reader, SIGM4_OUT_OF_ORDER);
    return finish(opaque, VERIFYING, end_verifying);
}

enum sigm4_status sigm4_verify_final_with(struct sigm4_state *opaque, const uint8_t *signature,
                                          size_t signature_length) {
    struct state *state = (struct state *)opaque;
    if (state->task == VERIFYING) {
        require(state, signature_length == state->set->scheme.signature_bytes, SIGM4_REJECTED);
        state->signature.bytes = signature;
    }
    if (state->task == VERIFYING && state->status == SIGM4_OK) {
        const struct sigm4_piece_calls *calls = state->set->pieces;
        require(state, memcmp(calls->kept(state), signature, calls->early_signature_bytes) == 0,
                SIGM4_OUT_OF_ORDER);
    }
    return finish(opaque, VERIFYING, end_verifying);
}

void sigm4_abort(struct sigm4_state *state) {
    wipe(state, sizeof *state);
}
