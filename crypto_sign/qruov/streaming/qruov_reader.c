#include "qruov_matrices.h"

void qruov_open_public_stream(struct sponge *stream, const uint8_t seed[QRUOV_PUBLIC_SEED_BYTES],
                              size_t equation, enum qruov_matrix matrix) {
    size_t label = 2 * equation + (matrix == QRUOV_B);
    sponge_init(stream, SHAKE128_RATE);
    sponge_absorb(stream, seed, QRUOV_PUBLIC_SEED_BYTES);
    sponge_absorb(stream, (const uint8_t[]){(uint8_t)(label >> 8), (uint8_t)label}, 2);
    sponge_finish(stream, SPONGE_SHAKE);
}

void qruov_begin_group(struct qruov_reader *reader, const uint8_t seed[QRUOV_PUBLIC_SEED_BYTES],
                       size_t first) {
    (void)first;
    reader->seed = seed;
}

void qruov_open_matrix(struct qruov_reader *reader, size_t equation, enum qruov_matrix matrix) {
    qruov_open_public_stream(&reader->stream, reader->seed, equation, matrix);
    reader->next = reader->bytes + sizeof reader->bytes;
    reader->unsqueezed = qruov_digits_of(matrix);
    reader->room = QRUOV_MOST_HOLES;
    reader->list_end = reader->list;
}

/* Moves the start of an element that the block cuts off to just before the next block. */
void qruov_refill(struct qruov_reader *reader, size_t left_over) {
    uint8_t *block = reader->bytes + QRUOV_BEFORE;
    memcpy(reader->bytes, reader->bytes + QRUOV_BLOCK, QRUOV_BEFORE);
    reader->next = block - left_over;
    sponge_next_block(&reader->stream, QRUOV_BLOCK / KECCAK_LANE_BYTES);
    uint8_t *places = reader->list_end;
    size_t holes = qruov_take_block(block, places, &reader->stream);
    holes = qruov_holes_before(reader->unsqueezed, places, holes);
    holes = holes < reader->room ? holes : reader->room;
    reader->unsqueezed -= QRUOV_BLOCK; /* which is not read again after the last block */
    reader->room -= holes;
    reader->list_end = places + holes + 1;
    places[holes] = QRUOV_END_OF_BLOCK;
}
