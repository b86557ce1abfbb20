/* Four sponges at a time or, if compiled with -mavx512f, eight. */
#include <immintrin.h>

#include "bytes.h"
#include "inlining.h"
#include "sponge_batch.h"

#ifdef __AVX512F__
#define WAYS 8
#else
#define WAYS 4
#endif
#define LANE KECCAK_LANE_BYTES

typedef uint64_t keccak_lane __attribute__((vector_size(LANE * WAYS)));

#if WAYS == 4 /* AVX2 has no rotation, and fewer units that shift than that add or move bytes */
#define KECCAK_HAS_ROTATE_LEFT
static ALWAYS_INLINE keccak_lane rotate_left(keccak_lane lane, unsigned bits) {
    if (bits == 8 || bits == 56) {
        const keccak_lane places = {0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x0706050403020100,
                                    0x0F0E0D0C0B0A0908};
        const keccak_lane moved = places << bits | places >> (64 - bits);
        return (keccak_lane)_mm256_shuffle_epi8((__m256i)lane, (__m256i)moved);
    }
    return (bits == 1 ? lane + lane : lane << bits) | lane >> (-bits & 63);
}
#endif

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

/* The first `count` long hashes have their sponges loaded into the state. Number r has the last way
 * but r, and stays there from group to group for as long as it has blocks waiting. */
struct loaded_hashes {
    struct sponge_long_hash *hashes;
    size_t count;
};

static ALWAYS_INLINE keccak_lane way_of(size_t r) {
    keccak_lane numbers = {0};
    FLATTENED
    for (size_t way = 0; way < WAYS; way++) {
        numbers[way] = WAYS - 1 - way;
    }
    return (keccak_lane)(numbers == r);
}

/* A long hash's words go in as whole vectors, which the next loads need not wait for. */
static void permute_with(union state *state, const struct loaded_hashes *loaded) {
    for (size_t r = 0; r < loaded->count; r++) {
        struct sponge_long_hash *hash = &loaded->hashes[r];
        const uint8_t *block = hash->room + hash->done;
        const keccak_lane way = way_of(r);
        const size_t lanes = hash->sponge->rate / LANE;
        hash->done += lanes * LANE;
        UNROLLED
        for (size_t i = 0; i < lanes; i++) {
            state->lanes[i] ^= way & load_le64(block + LANE * i);
        }
    }
    permute(state);
}

static void unload_hashes(const union state *state, struct loaded_hashes *loaded, size_t staying) {
    while (loaded->count > staying) {
        uint64_t *lanes = loaded->hashes[--loaded->count].sponge->state.lanes;
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            lanes[i] = state->words[i][WAYS - 1 - loaded->count];
        }
    }
}

/* Leaves the first `count` long hashes in the state, and zeros in the other ways. */
static void load_hashes(union state *state, struct loaded_hashes *loaded, size_t count) {
    unload_hashes(state, loaded, count);
    if (loaded->count == 0) {
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            state->lanes[i] = (keccak_lane){0};
        }
    } else {
        const keccak_lane kept = way_of(0) | way_of(loaded->count - 1);
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            state->lanes[i] &= kept;
        }
    }
    for (; loaded->count < count; loaded->count++) {
        const uint64_t *lanes = loaded->hashes[loaded->count].sponge->state.lanes;
        const keccak_lane way = way_of(loaded->count);
        FLATTENED
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            state->lanes[i] |= way & lanes[i];
        }
    }
}
_Static_assert(SPONGE_LONG_HASHES == 2, "the first long hash and the last are all that are kept");

/* Those that have a block for each permutation. The first may displace a job, but the second takes
 * only a way that would be idle. */
static size_t count_ready_hashes(const struct sponge_long_hash *long_hashes, size_t jobs,
                                 size_t permutations) {
    size_t count = 0;
    while (long_hashes != NULL && count < SPONGE_LONG_HASHES &&
           (count == 0 || jobs + count < WAYS) &&
           long_hashes[count].filled - long_hashes[count].done >=
               permutations * long_hashes[count].sponge->rate) {
        count++;
    }
    return count;
}

/* Does as many jobs as there are ways for, and returns that number. Ways that have neither a job
 * nor a long hash repeat the first job. Shorter inputs start later, so that all end together. */
static size_t run_group(union state *state, struct loaded_hashes *loaded,
                        const struct sponge_job *jobs, size_t count, size_t rate,
                        size_t output_bytes) {
    static const uint8_t zeros[SHAKE128_RATE];
    uint8_t junk[SHAKE128_RATE];
    const uint8_t *blocks[WAYS];
    uint8_t *outputs[WAYS];
    size_t longest = 0, more_squeezed = 0;
    for (size_t way = 0; way < WAYS && way < count; way++) {
        longest = jobs[way].blocks > longest ? jobs[way].blocks : longest;
    }
    while ((more_squeezed + 1) * rate < output_bytes) {
        more_squeezed++;
    }
    load_hashes(state, loaded, count_ready_hashes(loaded->hashes, count, longest + more_squeezed));
    const size_t ways = WAYS - loaded->count;
    for (size_t way = 0; way < WAYS; way++) {
        /* cppcheck-suppress legacyUninitvar ; junk is only written */
        outputs[way] = way < ways ? jobs[way < count ? way : 0].output : junk;
        blocks[way] = zeros;
    }
    for (size_t left = longest; left > 0; left--) {
        for (size_t way = 0; way < ways; way++) {
            const struct sponge_job *job = &jobs[way < count ? way : 0];
            blocks[way] = job->input + (left < job->blocks ? job->blocks - left : 0) * rate;
            for (size_t i = 0; left == job->blocks && left < longest && i < KECCAK_LANES; i++) {
                state->words[i][way] = 0;
            }
        }
        absorb(state, blocks, rate / LANE);
        permute_with(state, loaded);
    }
    for (; output_bytes > rate; output_bytes -= rate) {
        extract(outputs, state, rate / LANE);
        permute_with(state, loaded);
        for (size_t way = 0; way < ways; way++) {
            outputs[way] += rate;
        }
    }
    extract(outputs, state, output_bytes / LANE);
    return ways;
}

void sponge_run_jobs(const struct sponge_job *jobs, size_t count, size_t rate, size_t output_bytes,
                     struct sponge_long_hash *long_hashes) {
    union state state;
    struct loaded_hashes loaded = {long_hashes, 0};
    for (size_t first = 0; first < count;) {
        first += run_group(&state, &loaded, jobs + first, count - first, rate, output_bytes);
    }
    unload_hashes(&state, &loaded, 0);
}
