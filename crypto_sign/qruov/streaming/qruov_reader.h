/* A hole's digit comes only after its whole matrix. But all that is computed from a matrix is
 * linear in it, so a hole passes as the 0 that q is, and its share is added at the end. */
#ifndef QRUOV_READER_H
#define QRUOV_READER_H

#include "sponge.h"

#define qruov_open_public_stream QRUOV_NAME(open_public_stream)
#define qruov_refill QRUOV_NAME(refill)

#define QRUOV_HAS_HOLES
#define QRUOV_END_OF_BLOCK 0xFF

/* No more holes than this can get a spare, and later ones stay 0. */
#define QRUOV_MOST_HOLES (QRUOV_BUDGET_A - QRUOV_A_DIGITS)
_Static_assert(QRUOV_MOST_HOLES >= QRUOV_BUDGET_B - QRUOV_B_DIGITS, "A has the longer tail");

void qruov_open_public_stream(struct sponge *stream, const uint8_t seed[QRUOV_PUBLIC_SEED_BYTES],
                              size_t equation, enum qruov_matrix matrix);

/* How many of a block's holes are among its first `digits` symbols, which may be more than it has.
 */
static inline size_t qruov_holes_before(size_t digits, const uint8_t *places, size_t holes) {
    while (digits < QRUOV_BLOCK && holes > 0 && places[holes - 1] >= digits) {
        holes--;
    }
    return holes;
}

/* What follows a matrix in its stream. It starts in the matrix's last block. */
struct qruov_tail {
    const uint8_t *next, *end; /* in the block */
    size_t left;               /* of the budget, after those */
};

static inline struct qruov_tail qruov_tail_from(const uint8_t block[QRUOV_BLOCK], size_t place,
                                                size_t left) {
    const size_t here = left < QRUOV_BLOCK - place ? left : QRUOV_BLOCK - place;
    return (struct qruov_tail){block + place, block + place + here, left - here};
}

static inline struct qruov_tail qruov_tail_of(enum qruov_matrix matrix,
                                              const uint8_t block[QRUOV_BLOCK]) {
    return qruov_tail_from(block, (qruov_digits_of(matrix) - 1) % QRUOV_BLOCK + 1,
                           qruov_budget_of(matrix) - qruov_digits_of(matrix));
}

static ALWAYS_INLINE uint32_t qruov_next_spare(struct qruov_tail *tail, uint8_t block[QRUOV_BLOCK],
                                               struct sponge *stream) {
    uint32_t symbol;
    do {
        if (tail->next == tail->end) {
            if (tail->left == 0) {
                return 0;
            }
            sponge_squeeze(stream, block, QRUOV_BLOCK);
            *tail = qruov_tail_from(block, 0, tail->left);
        }
        symbol = *tail->next++ & QRUOV_Q;
    } while (symbol == QRUOV_Q);
    return symbol;
}

struct qruov_hole {
    size_t row, column, digit; /* in B the columns count from 0 */
    uint32_t value;
};

#define QRUOV_BEFORE (QRUOV_DEGREE == 3 ? 4 : 8) /* as the block and l = 10 are both even */

struct qruov_reader {
    struct sponge stream;
    const uint8_t *seed;
    uint8_t *next;
    size_t unsqueezed, room; /* digits of the matrix, and holes that may still be listed */
    uint8_t *list_end;
    /* The block, after room for the start of an element that the last one cut off. */
    _Alignas(4) uint8_t bytes[QRUOV_BEFORE + QRUOV_BLOCK];
    /* Each block's places, and QRUOV_END_OF_BLOCK. All of a block's are written before any is
     * dropped. */
    uint8_t list[QRUOV_MOST_HOLES + QRUOV_A_DIGITS / QRUOV_BLOCK + 1 + QRUOV_BLOCK];
};

void qruov_refill(struct qruov_reader *reader, size_t left_over);

static ALWAYS_INLINE uint8_t *qruov_read(struct qruov_reader *reader, size_t *count) {
    const uint8_t *end = reader->bytes + sizeof reader->bytes;
    if (end - reader->next < QRUOV_DEGREE) {
        qruov_refill(reader, (size_t)(end - reader->next));
    }
    uint8_t *elements = reader->next;
    size_t ready = (size_t)(end - elements) / QRUOV_DEGREE;
    *count = *count < ready ? *count : ready;
    reader->next += *count * QRUOV_DEGREE;
    return elements;
}

/* Goes through the holes of a matrix that has been read whole. */
struct qruov_holes {
    struct qruov_reader *reader;
    struct qruov_tail tail;
    const uint8_t *next;
    size_t row;
    ptrdiff_t block_start; /* in digits from that row's column 0, even where A leaves that out */
};

static inline struct qruov_holes qruov_holes_of(struct qruov_reader *reader,
                                                enum qruov_matrix matrix) {
    return (struct qruov_holes){reader, qruov_tail_of(matrix, reader->bytes + QRUOV_BEFORE),
                                reader->list, 0, 0};
}

/* Returns false after the last, and must not be called again. */
static ALWAYS_INLINE bool qruov_next_hole(struct qruov_holes *holes, enum qruov_matrix matrix,
                                          struct qruov_hole *hole) {
    ptrdiff_t place;
    while ((place = *holes->next++) == QRUOV_END_OF_BLOCK) {
        if (holes->next == holes->reader->list_end) {
            return false;
        }
        holes->block_start += QRUOV_BLOCK;
    }
    while (holes->block_start + place >= (matrix == QRUOV_A ? QRUOV_VINEGARS : QRUOV_OILS)) {
        holes->row++;
        holes->block_start -=
            (ptrdiff_t)(matrix == QRUOV_A ? QRUOV_V - holes->row : QRUOV_M) * QRUOV_DEGREE;
    }
    const size_t digit = (size_t)(holes->block_start + place);
    hole->row = holes->row;
    hole->column = digit / QRUOV_DEGREE;
    hole->digit = digit % QRUOV_DEGREE;
    hole->value =
        qruov_next_spare(&holes->tail, holes->reader->bytes + QRUOV_BEFORE, &holes->reader->stream);
    return true;
}

#endif
