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
    reader->next = reader->block.holes;
    reader->unsqueezed = qruov_digits_of(matrix);
    reader->holes = 0;
    reader->list_end = reader->list;
}

/* Moves the start of an element that the block cuts off to just before the next block. */
void qruov_refill(struct qruov_reader *reader, size_t left_over) {
    struct qruov_block *block = &reader->block;
    memcpy(block->before, block->symbols + QRUOV_BLOCK - sizeof block->before,
           sizeof block->before);
    reader->next = (uint8_t *)block + sizeof block->before - left_over;
    sponge_next_block(&reader->stream, QRUOV_BLOCK / KECCAK_LANE_BYTES);
    size_t holes = qruov_take_block(block->symbols, block->holes, &reader->stream);
    holes = qruov_holes_before(reader->unsqueezed, block->holes, holes);
    reader->unsqueezed -= reader->unsqueezed < QRUOV_BLOCK ? reader->unsqueezed : QRUOV_BLOCK;
    holes = holes < QRUOV_MOST_HOLES - reader->holes ? holes : QRUOV_MOST_HOLES - reader->holes;
    reader->holes += holes;
    unmerged_byte *list = reader->list_end;
    reader->list_end += holes + 1;
    ROLLED
    for (size_t i = 0; i < holes; i++) {
        list[i] = block->holes[i];
    }
    list[holes] = QRUOV_END_OF_BLOCK;
}
