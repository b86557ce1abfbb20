/* The promises of the C interface, for any scheme. Buffers come from malloc with their exact size,
 * so that a sanitiser sees any access beyond them. */
#include <stdlib.h>

#include "firmware.h"

#define WATCHED_RUNS CRYPTO_SIGN_RUNS
#include "watched_reader.h"

#define LENGTH 300
#define SIGNED_LENGTH (CRYPTO_BYTES + LENGTH)
#define FILL 0xA5
#define CHECK(condition) expect(condition, #condition)

static uint8_t message[LENGTH], *pk, *sk, *expected;
static uint32_t random_state, calls_before_failure;

int randombytes(uint8_t *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        random_state = random_state * 1664525 + 1013904223;
        output[i] = (uint8_t)(random_state >> 24);
    }
    return calls_before_failure-- == 0 ? -1 : 0;
}

static void rewind_random(uint32_t good_calls) {
    random_state = 1;
    calls_before_failure = good_calls;
}

static uint8_t *filled(size_t length) {
    uint8_t *buffer = malloc(length + (length == 0));
    if (!CHECK(buffer != NULL)) {
        abort();
    }
    return memset(buffer, FILL, length);
}

static bool is_all(const uint8_t *bytes, size_t length, uint8_t value) {
    return length == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, length - 1) == 0);
}

/* The message lies `at` bytes into a buffer whose signed message starts at the odd offset 101. */
static void sign_and_open_overlapping(size_t at) {
    size_t length, end = at + LENGTH > 101 + SIGNED_LENGTH ? at + LENGTH : 101 + SIGNED_LENGTH;
    uint8_t *buffer = filled(end);
    memcpy(buffer + at, message, LENGTH);
    rewind_random(UINT32_MAX);
    CHECK(crypto_sign(buffer + 101, &length, buffer + at, LENGTH, sk) == 0);
    CHECK(length == SIGNED_LENGTH && memcmp(buffer + 101, expected, length) == 0);
    CHECK(crypto_sign_open(buffer + at, &length, buffer + 101, SIGNED_LENGTH, pk) == 0);
    CHECK(length == LENGTH && memcmp(buffer + at, message, LENGTH) == 0);
    free(buffer);
}

static void detached_calls(void) {
    uint8_t *odd = filled(1 + CRYPTO_BYTES), *signature = odd + 1;
    size_t length;
    rewind_random(UINT32_MAX);
    CHECK(crypto_sign_signature(signature, &length, message, LENGTH, sk) == 0);
    CHECK(length == CRYPTO_BYTES);
    CHECK(memcmp(signature, expected, length) == 0 ||
          memcmp(signature, expected + LENGTH, length) == 0);
    CHECK(crypto_sign_verify(signature, CRYPTO_BYTES, message, LENGTH, pk) == 0);
    CHECK(crypto_sign_verify(signature, CRYPTO_BYTES, message, LENGTH - 1, pk) == -1);
    CHECK(crypto_sign_verify(signature, CRYPTO_BYTES + 1, message, LENGTH, pk) == -1);

    CHECK(crypto_sign(signature, &length, NULL, 0, sk) == 0 && length == CRYPTO_BYTES);
    CHECK(crypto_sign_open(NULL, &length, signature, CRYPTO_BYTES, pk) == 0 && length == 0);
    CHECK(crypto_sign(signature, &length, message, SIZE_MAX, sk) == -1 && length == 0);
    free(odd);
}

static void refusals(void) {
    uint8_t *opened = filled(LENGTH), *short_input = filled(CRYPTO_BYTES);
    size_t length = 1;
    expected[SIGNED_LENGTH / 2] ^= 1;
    CHECK(crypto_sign_open(opened, &length, expected, SIGNED_LENGTH, pk) == -1 && length == 0);
    for (size_t given = 0; given < CRYPTO_BYTES; given++) {
        const uint8_t *input = short_input + CRYPTO_BYTES - given;
        length = 1;
        CHECK(crypto_sign_open(opened, &length, input, given, pk) == -1 && length == 0);
        CHECK(crypto_sign_verify(input, given, message, LENGTH, pk) == -1);
    }
    CHECK(is_all(opened, LENGTH, FILL));
    free(opened);
    free(short_input);
}

/* Each call of randombytes fails in turn, until there is none left to fail. */
static void failing_randomness(void) {
    uint8_t *sm = filled(SIGNED_LENGTH);
    size_t length = 1;
    uint32_t calls = 0;
    for (; rewind_random(calls), crypto_sign(sm, &length, message, LENGTH, sk) != 0; calls++) {
        CHECK(length == 0 && is_all(sm, SIGNED_LENGTH, FILL));
    }
    CHECK(calls > 0 && calls_before_failure == 0);
    for (calls = 0; rewind_random(calls), crypto_sign_keypair(pk, sk) != 0; calls++) {
        CHECK(is_all(pk, CRYPTO_PUBLICKEYBYTES, 0) && is_all(sk, CRYPTO_SECRETKEYBYTES, 0));
    }
    CHECK(calls > 0 && calls_before_failure == 0);
    free(sm);
}

static bool is_wiped(const crypto_sign_state *state) {
    return is_all(state->opaque.bytes, sizeof *state, 0);
}

static bool cannot_sign(crypto_sign_state *state, uint8_t *unused) {
    size_t length = 1;
    crypto_sign_update(state, message, LENGTH);
    return crypto_sign_final(state, unused, &length) == -1 && length == 0 &&
           is_all(unused, CRYPTO_BYTES, FILL) && is_wiped(state);
}

static int verdict_of(crypto_sign_state *state) {
    crypto_sign_update(state, message, 101);
    crypto_sign_update(state, message + 101, LENGTH - 101);
    const int verdict = crypto_sign_verify_final(state);
    CHECK(is_wiped(state));
    return verdict;
}

/* Every way to end a state, and every call out of its order. */
static void calls_in_pieces(const uint8_t *signature) {
    crypto_sign_state *state = (crypto_sign_state *)filled(sizeof *state);
    uint8_t *made = filled(CRYPTO_BYTES);
    size_t length;
    rewind_random(0);
    CHECK(crypto_sign_init(state, sk) == 0 || is_wiped(state));
    CHECK(cannot_sign(state, made));
    rewind_random(UINT32_MAX);
    CHECK(crypto_sign_init(state, sk) == 0 && verdict_of(state) == -1 && cannot_sign(state, made));
    CHECK(crypto_sign_init(state, sk) == 0);
    crypto_sign_abort(state);
    CHECK(is_wiped(state) && cannot_sign(state, made));
    CHECK(crypto_sign_verify_init(state, signature, CRYPTO_BYTES, pk) == 0);
    CHECK(cannot_sign(state, made) && verdict_of(state) == -1);

    rewind_random(UINT32_MAX);
    CHECK(crypto_sign_init(state, sk) == 0);
    crypto_sign_update(state, message, 1);
    crypto_sign_update(state, NULL, 0);
    crypto_sign_update(state, message + 1, LENGTH - 1);
    CHECK(crypto_sign_final(state, made, &length) == 0 && length == CRYPTO_BYTES);
    CHECK(is_wiped(state) && memcmp(made, signature, CRYPTO_BYTES) == 0);
    CHECK(cannot_sign(state, memset(made, FILL, CRYPTO_BYTES)));

    CHECK(crypto_sign_verify_init(state, signature, CRYPTO_BYTES, pk) == 0);
    CHECK(verdict_of(state) == 0 && verdict_of(state) == -1);
    CHECK(crypto_sign_verify_init(state, signature, CRYPTO_BYTES, pk) == 0);
    CHECK(crypto_sign_verify_init(state, signature, CRYPTO_BYTES - 1, pk) == -1);
    CHECK(is_wiped(state) && verdict_of(state) == -1);
    free(made);
    free(state);
}

static struct watched watching(const uint8_t *bytes, size_t length) {
    return (struct watched){bytes, memset(filled(length), 0, length), length, 0, SIZE_MAX, 0};
}

static void expect_read_once(struct watched *watched) {
    CHECK(watched->faults == 0 && is_all(watched->times_read, watched->length, WATCHED_RUNS));
    free(watched->times_read);
}

static void readers(const uint8_t *signature) {
    crypto_sign_state state;
    struct watched watched = watching(signature, CRYPTO_BYTES);
    CHECK(crypto_sign_verify_init_from(&state, watched_reader, &watched, CRYPTO_BYTES + 1, pk) ==
          -1);
    CHECK(verdict_of(&state) == -1 && watched.calls == 0);
    CHECK(crypto_sign_verify_init_from(&state, watched_reader, &watched, CRYPTO_BYTES, pk) == 0);
    CHECK(verdict_of(&state) == 0);
    expect_read_once(&watched);
#ifdef CRYPTO_SIGN_READS_KEYS
    watched = watching(pk, CRYPTO_PUBLICKEYBYTES);
    CHECK(crypto_sign_verify_init_key_from(&state, signature, CRYPTO_BYTES, watched_reader,
                                           &watched) == 0);
    CHECK(verdict_of(&state) == 0);
    expect_read_once(&watched);
#endif
}

#if defined(CRYPTO_SIGN_PREPARED) && !defined(__arm__) /* whose heap has no room for one */
#define HAS_PREPARED_KEYS

static void no_init_takes(const crypto_sign_prepared *prepared, const uint8_t *signature,
                          uint8_t *made) {
    crypto_sign_state state;
    struct watched watched = {.length = 0};
    CHECK(crypto_sign_init_prepared(&state, sk, prepared) == -1 && is_wiped(&state));
    CHECK(cannot_sign(&state, made));
    CHECK(crypto_sign_verify_init_prepared(&state, signature, CRYPTO_BYTES, prepared) == -1);
    CHECK(is_wiped(&state) && verdict_of(&state) == -1);
    CHECK(crypto_sign_verify_init_from_prepared(&state, watched_reader, &watched, CRYPTO_BYTES,
                                                prepared) == -1);
    CHECK(watched.calls == 0 && verdict_of(&state) == -1);
}

static void prepared_keys(const uint8_t *signature) {
    crypto_sign_state state;
    crypto_sign_prepared *prepared = (crypto_sign_prepared *)filled(sizeof *prepared),
                         *moved = memset(filled(sizeof *moved), 0, sizeof *moved);
    uint8_t *made = filled(CRYPTO_BYTES), *other_pk = filled(CRYPTO_PUBLICKEYBYTES),
            *other_sk = filled(CRYPTO_SECRETKEYBYTES);
    size_t length;
    CHECK(crypto_sign_prepare(prepared, pk) == 0 && crypto_sign_prepare(moved, pk) == 0);
    CHECK(memcmp(prepared, moved, sizeof *moved) == 0); /* so it has no gap and no pointer */

    for (size_t i = 0; i < sizeof prepared->layout / sizeof(uint32_t); i++) {
        prepared->layout[i]++;
        no_init_takes(prepared, signature, made);
        prepared->layout[i]--;
    }
    no_init_takes(NULL, signature, made);

    rewind_random(UINT32_MAX);
    CHECK(crypto_sign_init_prepared(&state, sk, prepared) == 0);
    crypto_sign_update(&state, message, LENGTH);
    CHECK(crypto_sign_final(&state, made, &length) == 0 && length == CRYPTO_BYTES);
    CHECK(is_wiped(&state) && memcmp(made, signature, CRYPTO_BYTES) == 0);

    CHECK(crypto_sign_verify_init_prepared(&state, signature, CRYPTO_BYTES, prepared) == 0);
    CHECK(verdict_of(&state) == 0);
    CHECK(crypto_sign_verify_init_prepared(&state, signature, CRYPTO_BYTES, prepared) == 0);
    crypto_sign_update(&state, message, 1);
    CHECK(verdict_of(&state) == -1);
    CHECK(crypto_sign_verify_init_prepared(&state, signature, CRYPTO_BYTES + 1, prepared) == -1);

    struct watched watched = watching(signature, CRYPTO_BYTES);
    CHECK(crypto_sign_verify_init_from_prepared(&state, watched_reader, &watched, CRYPTO_BYTES,
                                                prepared) == 0);
    CHECK(verdict_of(&state) == 0);
    const size_t last_call = watched.calls - 1;
    expect_read_once(&watched);
    watched = watching(signature, CRYPTO_BYTES);
    watched.failing_call = last_call;
    (void)!crypto_sign_verify_init_from_prepared(&state, watched_reader, &watched, CRYPTO_BYTES,
                                                 prepared);
    CHECK(verdict_of(&state) == -1 && watched.faults == 0);
    free(watched.times_read);

    CHECK(crypto_sign_keypair(other_pk, other_sk) == 0 &&
          crypto_sign_prepare(moved, other_pk) == 0);
    CHECK(crypto_sign_init_prepared(&state, sk, moved) == -1 && is_wiped(&state));
    CHECK(crypto_sign_verify_init_prepared(&state, signature, CRYPTO_BYTES, moved) == 0);
    CHECK(verdict_of(&state) == -1);
    free(prepared), free(moved), free(made), free(other_pk), free(other_sk);
}
#endif

#ifdef SIGM4_HARDENED
/* One run at a time is led astray, by a changed byte of its sponge or by a reader. */
static void runs_that_disagree(const uint8_t *signature) {
    crypto_sign_state state;
    uint8_t *made = filled(CRYPTO_BYTES);
    size_t length = 1;
    for (size_t run = 0; run < 2; run++) {
        CHECK(crypto_sign_init(&state, sk) == 0);
        state.opaque.bytes[run * sizeof state / 2] ^= 1;
        CHECK(crypto_sign_final(&state, memset(made, FILL, CRYPTO_BYTES), &length) == -1);
        CHECK(length == 0 && is_all(made, CRYPTO_BYTES, 0) && is_wiped(&state));

        CHECK(crypto_sign_verify_init(&state, signature, CRYPTO_BYTES, pk) == 0);
        state.opaque.bytes[run * sizeof state / 2] ^= 1;
        CHECK(verdict_of(&state) == -1);
    }
    struct watched watched = watching(signature, CRYPTO_BYTES);
    watched.times_read[CRYPTO_BYTES / 2] = 1; /* so that the second run gets another byte */
    CHECK(crypto_sign_verify_init_from(&state, watched_reader, &watched, CRYPTO_BYTES, pk) == 0);
    CHECK(verdict_of(&state) == -1);
    free(watched.times_read);
    free(made);
}

static void verdicts(const uint8_t *signature) {
    crypto_sign_state state;
    for (size_t length = LENGTH - 1; length <= LENGTH; length++) {
        const uint32_t right = length == LENGTH ? CRYPTO_SIGN_ACCEPTED : ~CRYPTO_SIGN_ACCEPTED;
        CHECK(crypto_sign_verdict(signature, CRYPTO_BYTES, message, length, pk) == right);
        CHECK(crypto_sign_verify_init(&state, signature, CRYPTO_BYTES, pk) == 0);
        crypto_sign_update(&state, message, length);
        CHECK(crypto_sign_verdict_final(&state) == right && is_wiped(&state));
    }
}
#endif

int main(void) {
    size_t length;
    begin_run(CLOCK_FAST);
    pk = filled(1 + CRYPTO_PUBLICKEYBYTES) + 1;
    sk = filled(3 + CRYPTO_SECRETKEYBYTES) + 3;
    expected = memset(filled(SIGNED_LENGTH), 0, SIGNED_LENGTH);
    rewind_random(UINT32_MAX);
    randombytes(message, LENGTH);
    CHECK(crypto_sign_keypair(pk, sk) == 0);
    rewind_random(UINT32_MAX);
    CHECK(crypto_sign(expected, &length, message, LENGTH, sk) == 0);

    const size_t places[] = {0, 101, 200, CRYPTO_BYTES, CRYPTO_BYTES + 200};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        sign_and_open_overlapping(places[i]);
    }
    detached_calls();
    calls_in_pieces(expected + (SCHEME_MESSAGE_FIRST ? LENGTH : 0));
    readers(expected + (SCHEME_MESSAGE_FIRST ? LENGTH : 0));
#ifdef HAS_PREPARED_KEYS
    prepared_keys(expected + (SCHEME_MESSAGE_FIRST ? LENGTH : 0));
#endif
#ifdef SIGM4_HARDENED
    runs_that_disagree(expected + (SCHEME_MESSAGE_FIRST ? LENGTH : 0));
    verdicts(expected + (SCHEME_MESSAGE_FIRST ? LENGTH : 0));
#endif
    refusals();
    failing_randomness();
    hal_send_str("OK");
    return end_run(true);
}
