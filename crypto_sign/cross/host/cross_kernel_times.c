/* The time of each of CROSS's kernels on the host, for one round or one whole tree. */
#include "api.h"
#include "main_frame.h"
#include "shared/rounds.h"

#ifdef CROSS_AVX2
#include "cross_round_avx2.h"
#else
#include "cross_round.h"
#endif

#define CALLS 64

static struct cross_rounds rounds;
static struct cross_exponents e;
static struct cross_values v;
static _Alignas(32) uint8_t seed[CROSS_DIGEST_BYTES], bytes[1024];

#ifdef CROSS_AVX2

static void prepare(void) {
    cross_begin_rounds(&rounds, seed, seed);
}

static void powers(void) {
    cross_lift(&e, &rounds.code);
    cross_exp_times(&v, &e, &v, &rounds.code);
}

static void syndrome(void) {
    cross_syndrome(&v, 0, &rounds.code);
}

static void sampling(void) {
    static struct cross_masks masks[SPONGE_BATCH];
    static uint16_t which[SPONGE_BATCH], calls;
    which[calls % SPONGE_BATCH] = calls % CROSS_ROUNDS;
    if (++calls % SPONGE_BATCH == 0) {
        cross_open_seeds(masks, &rounds, which, SPONGE_BATCH);
    }
}

static void seed_tree(void) {
    cross_tree_grow(&rounds.tree, seed, true);
}

static void merkle_tree(void) {
    cross_tree_fold(&rounds.tree);
}

#else

static void prepare(void) {
    rounds.group.exponents_are_secret = true;
    cross_begin_rounds(&rounds, seed, seed);
}

static void powers(void) {
    cross_exp_times(&v, &e, &v, &rounds.group);
}

static void syndrome(void) {
    cross_syndrome(&v, &rounds.a, &rounds.sums);
}

static void sampling(void) {
    static size_t calls;
    cross_expand_seed(&rounds.usual.sponge, &rounds, seed, calls++ % CROSS_ROUNDS);
    (void)cross_sample_usual_masks(&rounds.e, &rounds.v, &rounds.usual);
    (void)cross_seal(&rounds, 0, seed);
}

/* ref hashes its nodes on the way to the rounds, so these make the same calls without them. */
static void seed_tree(void) {
#ifdef CROSS_TREE_SLOTS
    const size_t streams = CROSS_ROUNDS - 1, seeds = 2;
#else
    const size_t streams = 4, seeds = CROSS_ROUNDS / 4;
#endif
    for (size_t stream = 0; stream < streams; stream++) {
        cross_expand_seed(&rounds.hash.sponge, &rounds, seed, stream);
        for (size_t i = 0; i < seeds; i++) {
            sponge_squeeze(&rounds.hash.sponge, seed, CROSS_SEED_BYTES);
        }
    }
}

static void merkle_tree(void) {
    cross_begin_hash(&rounds.seals);
    for (size_t node = 1; node < CROSS_ROUNDS; node++) {
#ifdef CROSS_TREE_SLOTS
        cross_hash_pair(seed, seed, seed, &rounds);
#else
        sponge_absorb(&rounds.seals, seed, CROSS_DIGEST_BYTES);
#endif
    }
}

#endif

static void packing(void) {
    cross_pack_values(bytes, &v, CROSS_LENGTH);
    cross_pack_exponents(bytes, &e);
}

static uint64_t measure(const char *name, void (*volatile kernel)(void), size_t calls) {
    const uint64_t start = hal_get_time();
    for (size_t call = 0; call < calls; call++) {
        kernel();
    }
    const uint64_t picoseconds = (hal_get_time() - start) * 1000 / calls;
    send_text(name);
    send_unsignedll(" picoseconds:", picoseconds);
    return picoseconds;
}

int main(void) {
    uint64_t sum = 0;
    begin_run(CLOCK_BENCHMARK);
    prepare();
    for (int round = 0; round < main_rounds(); round++, end_round()) {
        sum += measure("powers of g", powers, CALLS);
        sum += measure("vector times matrix", syndrome, CALLS);
        sum += measure("masks and seal", sampling, CALLS);
        sum += measure("packing", packing, CALLS);
        sum += measure("seed tree", seed_tree, 1);
        sum += measure("Merkle tree", merkle_tree, 1);
    }
    (void)end_run(true);
    send_unsignedll("sum:", sum);
}
