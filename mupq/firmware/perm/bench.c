/* Times each method of the permutation library. For each it prints a label, how many calls made a
 * sample, and the samples. It also checks that every result is a permutation.
 *
 * "Fresh" randomness is SHAKE128 of a new seed for each call. Otherwise it is at hand already. */
#include <string.h>

#include "bytes.h"
#include "hal.h"
#include "perm.h"
#include "sendfn.h"
#include "sponge.h"

/* A host's clock is coarse and its time varies. A board's cycles do neither. */
#if UINTPTR_MAX > UINT32_MAX
#define SAMPLES 15
#define LEAST_TIME 400000
#else
#define SAMPLES 1
#define LEAST_TIME 300000
#endif

#define REJECTION_ROUNDS 64
#define CHAIN_LINKS 8
#define LONGEST_CHAINED 1024 /* for which a board has the memory */
#define LIST_BYTES (PERM_LENGTH * sizeof(perm_entry))

static _Alignas(4) perm_entry out[PERM_LENGTH], draws[PERM_LENGTH], p[PERM_LENGTH];
static _Alignas(4) uint8_t random_bytes[PERM_KEY_BYTES * PERM_LENGTH];
static union perm_scratch scratch;
static struct sponge stream;
static uint32_t seed[4];
static bool is_fresh, failed;

static void reseed(void) {
    if (is_fresh) {
        seed[0]++;
        sponge_init(&stream, SHAKE128_RATE);
        sponge_absorb(&stream, (const uint8_t *)seed, sizeof seed);
        sponge_finish(&stream, SPONGE_SHAKE);
    }
}

static const uint8_t *randomness(size_t length) {
    if (is_fresh) {
        sponge_squeeze(&stream, random_bytes, length);
    }
    return random_bytes;
}

static void draw_lemire(enum perm_bounds bounds) {
    reseed();
    for (size_t done = 0; done < PERM_LENGTH;) {
        done = perm_draw_lemire(draws, done, bounds, randomness(2 * (PERM_LENGTH - done)));
    }
}

static void draw_bounded(void) {
    reseed();
    bool complete = false;
    for (size_t round = 0; round < REJECTION_ROUNDS; round++) {
        const void *random = randomness(LIST_BYTES);
        complete = perm_draw_bounded(draws, round, PERM_FALLING, random);
    }
    failed |= is_fresh && !complete;
}

static void sample_by_keys(enum perm_method method) {
    reseed();
    while (!perm_from_keys(out, randomness(sizeof random_bytes), method, &scratch)) {
    }
}

/* Doubles the calls in a sample until that takes long enough. */
#define TIME(label, statement)                                                                     \
    do {                                                                                           \
        hal_send_str(is_fresh ? label "|fresh" : label "|");                                       \
        for (unsigned calls = 1, samples = 0; samples < SAMPLES;) {                                \
            uint64_t started = hal_get_time();                                                     \
            for (unsigned call = 0; call < calls; call++) {                                        \
                statement;                                                                         \
            }                                                                                      \
            uint64_t elapsed = hal_get_time() - started;                                           \
            if (samples == 0 && elapsed < LEAST_TIME) {                                            \
                calls *= 2;                                                                        \
                continue;                                                                          \
            }                                                                                      \
            if (samples++ == 0) {                                                                  \
                send_unsignedll("calls:", calls);                                                  \
            }                                                                                      \
            send_unsignedll("time:", elapsed);                                                     \
        }                                                                                          \
        failed |= !perm_is_valid(out, &scratch);                                                   \
    } while (0)

static void time_samplers(void) {
    TIME("samplers|sorting network", sample_by_keys(PERM_BY_SORTING));
#if PERM_KEY_BYTES == 2
    TIME("samplers|counting sort", sample_by_keys(PERM_DIRECT));
#endif
    TIME("samplers|Fisher-Yates", draw_lemire(PERM_FALLING); perm_fisher_yates(out, draws));
    TIME("samplers|Sendrier", draw_lemire(PERM_FALLING); perm_sendrier(out, draws, &scratch));
    TIME("samplers|natural", draw_lemire(PERM_FALLING); perm_natural(out, draws, &scratch));
    TIME("samplers|inside-out", draw_lemire(PERM_RISING);
         perm_inside_out(out, draws, PERM_DIRECT, &scratch));
    TIME("samplers|inside-out by scan", draw_lemire(PERM_RISING);
         perm_inside_out(out, draws, PERM_BY_SCAN, &scratch));
    TIME("integers|Lemire", draw_lemire(PERM_FALLING));
    TIME("integers|bounded rejection", draw_bounded());
}

#define TIME_METHODS(what, statement)                                                              \
    do {                                                                                           \
        enum perm_method method = PERM_DIRECT;                                                     \
        TIME(what "|direct", statement);                                                           \
        method = PERM_BY_SCAN;                                                                     \
        TIME(what "|by scan", statement);                                                          \
        method = PERM_BY_SORTING;                                                                  \
        TIME(what "|by sorting", statement);                                                       \
    } while (0)

static void time_algebra(void) {
    static uint16_t vector[PERM_LENGTH], moved[PERM_LENGTH];
    TIME_METHODS("composition", perm_compose(out, p, p, method, &scratch));
    TIME_METHODS("inversion", perm_invert(out, p, method, &scratch));
    TIME_METHODS("application", perm_apply(moved, p, vector, method, &scratch));
#if PERM_LENGTH <= LONGEST_CHAINED
    static perm_entry links[CHAIN_LINKS * PERM_LENGTH];
    for (size_t i = 0; i < CHAIN_LINKS; i++) {
        memcpy(links + i * PERM_LENGTH, p, LIST_BYTES);
    }
    TIME_METHODS("chain of 8", perm_compose_chain(out, links, CHAIN_LINKS, method, &scratch));
#endif
}

/* On the second of two, which does not start a byte. */
#define TIME_CODE(name, label)                                                                     \
    do {                                                                                           \
        memset(list, 0, sizeof list);                                                              \
        TIME("compression|" label, perm_put_##name(list, 1, p, &scratch));                         \
        TIME("decompression|" label, failed |= !perm_get_##name(out, list, 1, 2, &scratch));       \
        failed |= memcmp(out, p, LIST_BYTES) != 0;                                                 \
    } while (0)

static void time_codes(void) {
#ifdef PERM_BENCH_CODES
    static uint8_t list[2 * LIST_BYTES];
    TIME_CODE(pairs, "pairs");
    TIME_CODE(rank, "optimal");
    TIME_CODE(quasi, "quasi-optimal");
#endif
}

int main(void) {
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    is_fresh = true;
    time_samplers();
    sample_by_keys(PERM_BY_SORTING); /* which leaves keys at hand that are not rejected */
    memcpy(p, out, LIST_BYTES);
    is_fresh = false;
    time_samplers();
    time_algebra();
    time_codes();
    hal_send_str(failed ? "ERROR a result was wrong" : "#");
}
