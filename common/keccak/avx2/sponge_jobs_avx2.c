/* Four sponges at a time or, if compiled with -mavx512f, eight. */
#include <immintrin.h>

#include "bytes.h"
#include "sponge_batch.h"

#ifdef __AVX512F__
#define WAYS 8
#else
#define WAYS 4
#endif
#define LANE KECCAK_LANE_BYTES

typedef uint64_t keccak_lane __attribute__((vector_size(LANE * WAYS)));
#include "keccak_rounds.h"

union state {
    keccak_lane lanes[KECCAK_LANES];
    __m256i fours[KECCAK_LANES][WAYS / 4];
    uint64_t words[KECCAK_LANES][WAYS];
};

static NOINLINE void permute(union state *state) {
    all_rounds(state->lanes);
}

/* The riders that have a block for every permutation of a group. They take the last ways. */
struct riding {
    struct sponge_rider *riders[SPONGE_RIDERS];
    size_t count;
};

/* A lane's rider words go in as a whole vector, which the next load need not wait for. */
static void permute_with(union state *state, const struct riding *riding) {
    for (size_t r = 0; r < riding->count; r++) {
        struct sponge_rider *rider = riding->riders[r];
        const uint8_t *block = rider->room + rider->done;
        keccak_lane mask = {0};
        mask[WAYS - 1 - r] = UINT64_MAX;
        for (size_t i = 0, lanes = rider->sponge->rate / LANE; i < lanes; i++) {
            state->lanes[i] ^= mask & load_le64(block + LANE * i);
        }
        rider->done += rider->sponge->rate;
    }
    permute(state);
}

/* Two lanes of four sponges at a time. Every rate is an odd number of lanes. */
static void absorb(union state *state, const uint8_t *const blocks[WAYS], size_t lanes) {
    for (size_t four = 0; four < WAYS / 4; four++, blocks += 4) {
        for (size_t i = 0, at = 0; i + 1 < lanes; i += 2, at += 2 * LANE) {
            __m256i even =
                _mm256_loadu2_m128i((const void *)(blocks[2] + at), (const void *)(blocks[0] + at));
            __m256i odd =
                _mm256_loadu2_m128i((const void *)(blocks[3] + at), (const void *)(blocks[1] + at));
            state->fours[i][four] ^= _mm256_unpacklo_epi64(even, odd);
            state->fours[i + 1][four] ^= _mm256_unpackhi_epi64(even, odd);
        }
        const size_t last = (lanes - 1) * LANE;
        state->fours[lanes - 1][four] ^= (__m256i){
            (long long)load_le64(blocks[0] + last), (long long)load_le64(blocks[1] + last),
            (long long)load_le64(blocks[2] + last), (long long)load_le64(blocks[3] + last)};
    }
}

static void extract(uint8_t *const outputs[WAYS], const union state *state, size_t lanes) {
    for (size_t four = 0; four < WAYS / 4; four++) {
        uint8_t *a = outputs[4 * four], *b = outputs[4 * four + 1], *c = outputs[4 * four + 2],
                *d = outputs[4 * four + 3];
        for (size_t i = 0, at = 0; i + 1 < lanes; i += 2, at += 2 * LANE) {
            __m256i first = state->fours[i][four], second = state->fours[i + 1][four];
            _mm256_storeu2_m128i((void *)(c + at), (void *)(a + at),
                                 _mm256_unpacklo_epi64(first, second));
            _mm256_storeu2_m128i((void *)(d + at), (void *)(b + at),
                                 _mm256_unpackhi_epi64(first, second));
        }
    }
    for (size_t way = 0; lanes % 2 == 1 && way < WAYS; way++) {
        store_le64(outputs[way] + (lanes - 1) * LANE, state->words[lanes - 1][way]);
    }
}

static size_t longest_of(const struct sponge_job *jobs, size_t count) {
    size_t longest = 0;
    for (size_t way = 0; way < WAYS && way < count; way++) {
        longest = jobs[way].blocks > longest ? jobs[way].blocks : longest;
    }
    return longest;
}

static struct riding riders_for(struct sponge_rider *riders, size_t blocks, size_t rate,
                                size_t output_bytes) {
    struct riding riding = {{NULL}, 0};
    for (size_t done = rate; done < output_bytes; done += rate) {
        blocks++;
    }
    for (size_t r = 0; riders != NULL && r < SPONGE_RIDERS; r++) {
        if (riders[r].filled - riders[r].done >= blocks * riders[r].sponge->rate) {
            riding.riders[riding.count++] = &riders[r];
        }
    }
    return riding;
}

/* Does as many jobs as there are ways for, and returns that number. Ways that have neither a job
 * nor a rider repeat the first job. Shorter inputs start later, so that all end together. */
static size_t run_group(const struct sponge_job *jobs, size_t count, size_t rate,
                        size_t output_bytes, struct sponge_rider *riders) {
    static const uint8_t zeros[SHAKE128_RATE];
    union state state;
    uint8_t junk[SHAKE128_RATE];
    const uint8_t *blocks[WAYS];
    uint8_t *outputs[WAYS];
    const size_t longest = longest_of(jobs, count);
    const struct riding riding = riders_for(riders, longest, rate, output_bytes);
    const size_t ways = WAYS - riding.count;
    for (size_t way = 0; way < WAYS; way++) {
        outputs[way] = way < ways ? jobs[way < count ? way : 0].output : junk;
        blocks[way] = zeros;
    }
    FLATTENED
    for (size_t i = 0; i < KECCAK_LANES; i++) {
        state.lanes[i] = (keccak_lane){0};
    }
    for (size_t r = 0; r < riding.count; r++) {
        const uint64_t *lanes = riding.riders[r]->sponge->state.lanes;
        keccak_lane mask = {0};
        mask[WAYS - 1 - r] = UINT64_MAX;
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            state.lanes[i] |= mask & lanes[i];
        }
    }
    for (size_t left = longest; left > 0; left--) {
        for (size_t way = 0; way < ways; way++) {
            const struct sponge_job *job = &jobs[way < count ? way : 0];
            blocks[way] = job->input + (left < job->blocks ? job->blocks - left : 0) * rate;
            for (size_t i = 0; left == job->blocks && left < longest && i < KECCAK_LANES; i++) {
                state.words[i][way] = 0;
            }
        }
        absorb(&state, blocks, rate / LANE);
        permute_with(&state, &riding);
    }
    for (; output_bytes > rate; output_bytes -= rate) {
        extract(outputs, &state, rate / LANE);
        permute_with(&state, &riding);
        for (size_t way = 0; way < ways; way++) {
            outputs[way] += rate;
        }
    }
    extract(outputs, &state, output_bytes / LANE);
    for (size_t r = 0; r < riding.count; r++) {
        uint64_t *lanes = riding.riders[r]->sponge->state.lanes;
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            lanes[i] = state.words[i][WAYS - 1 - r];
        }
    }
    return ways;
}

void sponge_run_jobs(const struct sponge_job *jobs, size_t count, size_t rate, size_t output_bytes,
                     struct sponge_rider *riders) {
    for (size_t first = 0; first < count;) {
        first += run_group(jobs + first, count - first, rate, output_bytes, riders);
    }
}
