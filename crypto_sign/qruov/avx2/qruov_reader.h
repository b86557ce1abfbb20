/* A host has room for a group's matrices, so their holes are filled before they are read. */
#ifndef QRUOV_READER_H
#define QRUOV_READER_H

/* Whole blocks, and what a kernel may read behind them. */
#define QRUOV_ROOM_FOR(budget) (((budget) + QRUOV_BLOCK + QRUOV_SLACK + 31) / 32 * 32)

struct qruov_reader {
    _Alignas(32) uint8_t a[QRUOV_GROUP][QRUOV_ROOM_FOR(QRUOV_BUDGET_A)];
    _Alignas(32) uint8_t b[QRUOV_GROUP][QRUOV_ROOM_FOR(QRUOV_BUDGET_B)];
    uint8_t *next;
};

static inline uint8_t *qruov_read(struct qruov_reader *reader, size_t *count) {
    uint8_t *elements = reader->next;
    reader->next += *count * QRUOV_DEGREE;
    return elements;
}

#endif
