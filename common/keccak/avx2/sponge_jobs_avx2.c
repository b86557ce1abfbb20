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

static void extract(uint8_t *const outputs[WAYS], size_t start, const union state *state,
                    size_t lanes) {
    for (size_t four = 0; four < WAYS / 4; four++) {
        uint8_t *a = outputs[4 * four], *b = outputs[4 * four + 1], *c = outputs[4 * four + 2],
                *d = outputs[4 * four + 3];
        for (size_t i = 0, at = start; i + 1 < lanes; i += 2, at += 2 * LANE) {
            __m256i first = state->fours[i][four], second = state->fours[i + 1][four];
            _mm256_storeu2_m128i((void *)(c + at), (void *)(a + at),
                                 _mm256_unpacklo_epi64(first, second));
            _mm256_storeu2_m128i((void *)(d + at), (void *)(b + at),
                                 _mm256_unpackhi_epi64(first, second));
        }
    }
    for (size_t way = 0; lanes % 2 == 1 && way < WAYS; way++) {
        store_le64(outputs[way] + start + (lanes - 1) * LANE, state->words[lanes - 1][way]);
    }
}

/* Ways that have no job repeat the first. Shorter inputs start later, so that all end together. */
static void run_group(const struct sponge_job *jobs, size_t count, size_t rate,
                      size_t output_bytes) {
    union state state;
    const uint8_t *blocks[WAYS];
    uint8_t *outputs[WAYS];
    size_t longest = 0;
    for (size_t way = 0; way < WAYS; way++) {
        const struct sponge_job *job = &jobs[way < count ? way : 0];
        outputs[way] = job->output;
        longest = job->blocks > longest ? job->blocks : longest;
    }
    FLATTENED
    for (size_t i = 0; i < KECCAK_LANES; i++) {
        state.lanes[i] = (keccak_lane){0};
    }
    for (size_t left = longest; left > 0; left--) {
        for (size_t way = 0; way < WAYS; way++) {
            const struct sponge_job *job = &jobs[way < count ? way : 0];
            blocks[way] = job->input + (left < job->blocks ? job->blocks - left : 0) * rate;
            for (size_t i = 0; left == job->blocks && left < longest && i < KECCAK_LANES; i++) {
                state.words[i][way] = 0;
            }
        }
        absorb(&state, blocks, rate / LANE);
        permute(&state);
    }
    size_t done = 0;
    for (; output_bytes - done > rate; done += rate) {
        extract(outputs, done, &state, rate / LANE);
        permute(&state);
    }
    extract(outputs, done, &state, (output_bytes - done) / LANE);
}

void sponge_run_jobs(const struct sponge_job *jobs, size_t count, size_t rate,
                     size_t output_bytes) {
    for (size_t first = 0; first < count; first += WAYS) {
        run_group(jobs + first, count - first, rate, output_bytes);
    }
}
