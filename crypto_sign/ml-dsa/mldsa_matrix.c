#include "mldsa_matrix.h"

#include "hash_timer.h"
#include "sponge.h"

#define BLOCK_LANES (SHAKE128_RATE / KECCAK_LANE_BYTES)
#define BLOCK_GROUPS (BLOCK_LANES / MLDSA_GROUP_LANES)
#define RHO_LANES (MLDSA_SEED_BYTES / KECCAK_LANE_BYTES)

/* The inputs are short and have one length, so their padding is written out. */
void mldsa_open_matrix(struct mldsa_matrix *matrix, const uint8_t rho[MLDSA_SEED_BYTES]) {
    static const _Alignas(4) uint8_t closing[KECCAK_LANE_BYTES] = {[KECCAK_LANE_BYTES - 1] = 0x80};
    HASH_TIMER_START;
    keccak_start(&matrix->state, NULL, 0);
    keccak_xor_lanes(&matrix->state, 0, rho, RHO_LANES);
    keccak_xor_lanes(&matrix->state, BLOCK_LANES - 1, closing, 1);
    memcpy(matrix->rho, matrix->state.lanes, sizeof matrix->rho);
    matrix->closing = matrix->state.lanes[BLOCK_LANES - 1];
    HASH_TIMER_STOP;
}

void mldsa_open_entry(struct mldsa_matrix *matrix, size_t row, size_t column) {
    _Alignas(4) uint8_t place[KECCAK_LANE_BYTES];
    store_le64(place, (uint32_t)(column | row << 8) | (uint32_t)SPONGE_SHAKE << 16);
    matrix->left = matrix->taken = 0;
    HASH_TIMER_START;
    keccak_start(&matrix->state, matrix->rho, RHO_LANES);
    matrix->state.lanes[BLOCK_LANES - 1] = matrix->closing;
    keccak_xor_lanes(&matrix->state, RHO_LANES, place, 1);
    HASH_TIMER_STOP;
}

static ALWAYS_INLINE void next_block(struct mldsa_matrix *matrix) {
    HASH_TIMER_START;
    keccak_permute(&matrix->state);
    HASH_TIMER_STOP;
}

void mldsa_add_entry(struct mldsa_matrix *matrix, int32_t *sums, const int32_t *factors,
                     size_t count) {
    int32_t *next = sums - matrix->taken, *const end = sums + count;
    size_t left = matrix->left;
    while (next != end) {
        if (left == 0) {
            next_block(matrix);
#ifndef __OPTIMIZE_SIZE__
            while (end - next > MLDSA_GROUP * BLOCK_GROUPS) { /* as below, for whole blocks */
                next = mldsa_add_sampled(next, factors + (next - sums), &matrix->state, 0,
                                         BLOCK_GROUPS);
                next_block(matrix);
            }
#endif
            left = BLOCK_GROUPS;
        }
        /* A group that may reach over the end of a part comes by itself. */
        const size_t fitting =
            ((size_t)(end - next) + (count == MLDSA_N ? MLDSA_GROUP - 1 : 0)) / MLDSA_GROUP;
        const size_t groups = fitting == 0 ? 1 : fitting < left ? fitting : left;
        int32_t *reached = mldsa_add_sampled(next, factors + (next - sums), &matrix->state,
                                             BLOCK_LANES - MLDSA_GROUP_LANES * left, groups);
        if (reached > end) {
            break;
        }
        next = reached;
        left -= groups;
    }
    matrix->left = (uint32_t)left;
    matrix->taken = (uint32_t)(end - next);
}

#if MLDSA_KEEPS || defined(CRYPTO_SIGN_PREPARED)
void mldsa_expand_matrix(int32_t *entries, size_t row_words, const uint8_t rho[MLDSA_SEED_BYTES],
                         int32_t room[MLDSA_WORDS(1)]) {
    struct mldsa_matrix matrix;
    mldsa_open_matrix(&matrix, rho);
    for (size_t i = 0; i < MLDSA_WORDS(1); i++) {
        room[i] = MLDSA_MONTGOMERY_ONE;
    }
    ROLLED
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        ROLLED
        for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
            int32_t *entry = entries + row_words * row + MLDSA_N * column;
            memset(entry, 0, MLDSA_POLY_BYTES);
            mldsa_open_entry(&matrix, row, column);
            mldsa_add_entry(&matrix, entry, room, MLDSA_N);
        }
    }
}
#endif
