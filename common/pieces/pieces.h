/* Between the calls of signature_api.h and a scheme. Every scheme hashes its message once, with one
 * sponge. So it supplies what comes before that and what comes after, and these files do the rest.
 *
 * Its api.h defines SCHEME_KEPT_BYTES, which is what an init can leave for the final call. */
#ifndef SIGM4_PIECES_H
#define SIGM4_PIECES_H

#include "api.h"
#include "bytes.h"
#include "inlining.h"
#include "sponge.h"

#define pieces_read SCHEME_NAME(pieces_read)
#define pieces_hedge SCHEME_NAME(pieces_hedge)
#define pieces_verdict SCHEME_NAME(verify)
#define scheme_begin_signing SCHEME_NAME(begin_signing)
#define scheme_sign SCHEME_NAME(end_signing)
#define scheme_begin_verifying SCHEME_NAME(begin_verifying)
#define scheme_verify SCHEME_NAME(end_verifying)
#define scheme_verify_by_reader SCHEME_NAME(end_verifying_by_reader)

/* A key or a signature. */
struct source {
    const uint8_t *bytes; /* NULL unless it is in memory */
    crypto_sign_reader *reader;
    void *context;
};

enum phase { /* A wiped state has none of them. */
    SIGNING = 0x5161,
    VERIFYING = 0x7E21
};

/* A *run* is one signing or one verification. A hardened build makes two for each call, and has
 * the calls of a single one under other names, of which twice_calls.h makes those of api.h. */
#ifdef SIGM4_HARDENED
#define ONCE(call) SCHEME_NAME(once_##call)
#define SIGN_ONCE ONCE(sign)

typedef union {
    uint64_t alignment;
    unsigned char bytes[sizeof(crypto_sign_state) / 2];
} run_state;

/* The last parameter of a run that signs or may draw: the random bytes that both have in common. */
struct draws;
#define AND_DRAWS , struct draws *draws
#define AND(draws) , draws
#define DRAW_FROM(pieces, source) (pieces)->draws = (source)

NOINLINE int ONCE(init)(run_state *, const uint8_t *sk AND_DRAWS);
NOINLINE int ONCE(final)(run_state *, uint8_t *sig, size_t *siglen AND_DRAWS);
NOINLINE int ONCE(signature)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                             const uint8_t *sk AND_DRAWS);
NOINLINE int SIGN_ONCE(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                       const uint8_t *sk AND_DRAWS);
NOINLINE __typeof__(crypto_sign_verify) ONCE(verify);
NOINLINE __typeof__(crypto_sign_open) ONCE(open);
int ONCE(verify_init)(run_state *, const uint8_t *sig, size_t siglen, const uint8_t *pk);
NOINLINE int ONCE(verify_init_from)(run_state *, crypto_sign_reader *, void *context, size_t siglen,
                                    const uint8_t *pk);
NOINLINE int ONCE(verify_init_key_from)(run_state *, const uint8_t *sig, size_t siglen,
                                        crypto_sign_reader *, void *context);
NOINLINE int ONCE(verify_final)(run_state *);
NOINLINE void ONCE(update)(run_state *, const uint8_t *m, size_t mlen);
void ONCE(abort)(run_state *);
#else
#define ONCE(call) crypto_sign_##call
#define SIGN_ONCE crypto_sign
#define AND_DRAWS
#define AND(draws)
#define DRAW_FROM(pieces, source)
typedef crypto_sign_state run_state;
#endif

/* What a run_state holds. */
struct pieces {
    union {
        struct sponge message;
        uint8_t spare[sizeof(struct sponge)]; /* once the scheme is done with that */
    };
    struct source key;
    union {
        struct source signature;
        struct draws *draws; /* of a hardened signer */
    };
#ifdef SCHEME_PREPARED_WORDS
    const uint32_t *prepared; /* its words, or NULL. A verifier then has no `key`. */
#endif
    uint16_t phase;
    bool lacks_bytes; /* since a reader has failed */
    /* A verifier keeps the first SCHEME_KEPT_SIGNATURE_BYTES of the signature at its start. */
    _Alignas(4) uint8_t kept[SCHEME_KEPT_BYTES ? SCHEME_KEPT_BYTES : 1];
};

_Static_assert(sizeof(struct pieces) <= sizeof(run_state) && sizeof(run_state) <= 512,
               "the state's size");
_Static_assert(_Alignof(crypto_sign_state) >= 4,
               "packed structures, as by -fpack-struct, do not work");

static inline struct pieces *pieces_of(run_state *state) {
    return (struct pieces *)state;
}

/* The end of an init, and its result. */
static ALWAYS_INLINE int pieces_enter(run_state *state, enum phase phase, bool has_begun) {
    if (!has_begun) {
        ONCE(abort)(state);
        return -1;
    }
    pieces_of(state)->phase = (uint16_t)phase;
    return 0;
}

/* If the reader fails, this gives zeros and sets `lacks_bytes`, which overrules any verdict. */
void pieces_read(struct pieces *pieces, struct source *source, size_t offset, uint8_t *room,
                 size_t length);

/* Those bytes, where they lie or else in `room`. No byte may be taken twice. */
static ALWAYS_INLINE const uint8_t *pieces_take(struct pieces *pieces, struct source *source,
                                                size_t offset, uint8_t *room, size_t length) {
    if (source->bytes != NULL) {
        return source->bytes + offset;
    }
    pieces_read(pieces, source, offset, room, length);
    return room;
}

static ALWAYS_INLINE const uint8_t *pieces_of_signature(struct pieces *pieces, size_t offset,
                                                        uint8_t *room, size_t length) {
    return pieces_take(pieces, &pieces->signature, offset, room, length);
}

/* Likewise, but always into `room`. */
static inline void pieces_copy(struct pieces *pieces, struct source *source, size_t offset,
                               uint8_t *room, size_t length) {
    if (source->bytes != NULL) {
        memcpy(room, source->bytes + offset, length);
    } else {
        pieces_read(pieces, source, offset, room, length);
    }
}

/* A signed message may overlap the message. So that is moved to its place, if `to` is not NULL,
 * when signing can no longer fail and has not yet written anything. */
struct move {
    uint8_t *to;
    const uint8_t *from;
    size_t length;
};

static inline void move_message(const struct move *move) {
    if (move->to != NULL && move->length > 0) {
        memmove(move->to, move->from, move->length);
    }
}

/* A signer's randombytes, for at most 96 bytes in all. Both runs of a hardened one get the same. */
#ifdef SIGM4_HARDENED
#define pieces_draw SCHEME_NAME(pieces_draw)
int pieces_draw(struct pieces *pieces, uint8_t *out, size_t length);
#else
#define pieces_draw(pieces, out, length) randombytes(out, length)
#endif

/* A signer asks this in the function that has its `storage`, and fails if the signature would lie
 * in its own stack. A glitch of the stack pointer can cause that, and both runs would then err
 * alike. */
#if defined(SIGM4_HARDENED) && defined(__thumb__)
#define pieces_is_in_stack SCHEME_NAME(pieces_is_in_stack)
bool pieces_is_in_stack(const struct pieces *pieces, const uint8_t *signature, void *storage);
#else
#define pieces_is_in_stack(pieces, signature, storage) ((void)(signature), false)
#endif

/* Replaces all that a signer has drawn from randombytes by as many bytes of SHAKE256 of that, of
 * `digest` and of the key. The digest must cover all else that the signature depends on. The sponge
 * is scratch, and is left with secrets. */
void pieces_hedge(uint8_t *drawn, size_t length, const uint8_t *sk, const uint8_t *digest,
                  size_t digest_length, struct sponge *sponge);

/* The scheme's part. Those that begin start the sponge, and those that sign wipe their stack. */
bool scheme_begin_signing(struct pieces *pieces);
bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move);
void scheme_begin_verifying(struct pieces *pieces);

/* For a scheme that has contexts, right after an init. If the context is too long, this wipes the
 * state and returns false. */
#ifdef CRYPTO_MOST_CONTEXT_BYTES
#define scheme_set_context SCHEME_NAME(set_context)
bool scheme_set_context(struct pieces *pieces, const uint8_t *context, size_t length);
#endif

/* A verdict is 0, or the number of the rule that refuses. */
#define PIECES_WRONG_LENGTH 1
int scheme_verify(struct pieces *pieces);

/* The same if there is a reader, with whatever room it takes to keep what is needed twice. */
int scheme_verify_by_reader(struct pieces *pieces);

/* crypto_sign_verify with its verdict, so that each rule can be tested alone. */
int pieces_verdict(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                   const uint8_t *pk);

#endif
