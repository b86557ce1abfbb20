/* The public map, with neither a matrix nor its weights stored. Several equations go side by side,
 * so that each block of weights is computed once for all of them. Of a hole only the weight is
 * kept. */
#include "qruov_matrices.h"
#include "qruov_monomials.h"

/* Each costs a sponge and a byte a hole, and q = 7 has many holes. */
#define SIDE_BY_SIDE (QRUOV_Q == 7 ? 3 : QRUOV_DEGREE == 10 ? 10 : QRUOV_Q == 31 ? 5 : 6)

struct equation {
    struct sponge stream;
    size_t holes;
    uint8_t hole_weights[QRUOV_MOST_HOLES];
};

/* The key is read a block of each equation at a time, and blocks need not start at a byte's edge.
 */
struct key_room {
    uint8_t block[QRUOV_BLOCK * QRUOV_DIGIT_BITS / 8 + 1];
    uint8_t first_bytes[QRUOV_OILS], latest_bytes[QRUOV_OILS]; /* of each equation */
};
_Static_assert(QRUOV_C_DIGITS > QRUOV_BLOCK, "every first byte is read before any last block");

struct evaluator {
    struct qruov_monomials monomials;
    size_t made; /* digits of this part that have had their weights computed */
    _Alignas(4) uint8_t weights[QRUOV_BLOCK + 12];
    struct qruov_block block;
    union { /* each in turn */
        struct key_room key;
        struct equation equations[SIDE_BY_SIDE];
    };
};

/* Gives the block from digit `start` on, and zeros past the part's end. */
static void next_weights(struct evaluator *evaluator, size_t start, size_t digits) {
    size_t end = start + QRUOV_BLOCK < digits ? start + QRUOV_BLOCK : digits;
    size_t left_over = evaluator->made - start;
    size_t elements = (end + QRUOV_DEGREE - 1 - evaluator->made) / QRUOV_DEGREE;
    memcpy(evaluator->weights, evaluator->weights + QRUOV_BLOCK, 12);
    qruov_next_monomials(evaluator->weights + left_over, elements, &evaluator->monomials);
    evaluator->made += elements * QRUOV_DEGREE;
    memset(evaluator->weights + (end - start), 0, QRUOV_BLOCK - (end - start));
}

static void begin_part(struct evaluator *evaluator, const uint8_t *s, enum qruov_part part) {
    qruov_begin_monomials(&evaluator->monomials, s, part);
    evaluator->made = 0;
}

static uint32_t weigh_block(struct evaluator *evaluator, struct equation *equation, size_t start,
                            enum qruov_matrix matrix) {
    struct qruov_block *block = &evaluator->block;
    size_t digits = qruov_digits_of(matrix), kept = equation->holes;
    size_t holes = qruov_next_block(block, digits - start, &equation->stream);
    for (size_t i = 0; i < holes && kept < QRUOV_MOST_HOLES; i++) {
        equation->hole_weights[kept++] = evaluator->weights[block->holes[i]];
    }
    equation->holes = kept;
    uint32_t value = qruov_dot_digits(block->symbols, evaluator->weights);
    if (start + QRUOV_BLOCK >= digits) {
        struct qruov_tail tail = qruov_tail_of(matrix);
        for (size_t i = 0; i < kept; i++) {
            value += equation->hole_weights[i] * qruov_next_spare(&tail, block, &equation->stream);
        }
    }
    return value;
}

static void add_matrix(uint32_t *values, size_t first, size_t count, enum qruov_matrix matrix,
                       const uint8_t *seed, struct evaluator *evaluator) {
    for (size_t i = 0; i < count; i++) {
        qruov_open_public_stream(&evaluator->equations[i].stream, seed, first + i, matrix);
        evaluator->equations[i].holes = 0;
    }
    for (size_t start = 0; start < qruov_digits_of(matrix); start += QRUOV_BLOCK) {
        next_weights(evaluator, start, qruov_digits_of(matrix));
        for (size_t i = 0; i < count; i++) {
            values[first + i] += weigh_block(evaluator, &evaluator->equations[i], start, matrix);
        }
    }
}

/* The bytes that hold those bits of C_i. A reader is not asked for any that it has given. */
static const uint8_t *take_block(struct pieces *pieces, struct key_room *room, size_t i, size_t bit,
                                 size_t bits) {
    const size_t equation_bits = QRUOV_C_DIGITS * QRUOV_DIGIT_BITS;
    const size_t first = bit / 8, length = BYTES_FOR_BITS(bit + bits) - first;
    if (pieces->key.bytes != NULL) {
        return pieces->key.bytes + QRUOV_PUBLIC_SEED_BYTES + first;
    }
    const bool begins = bit == i * equation_bits, ends = bit + bits == (i + 1) * equation_bits;
    const size_t head = !begins && bit % 8 != 0,
                 tail = ends && i + 1 < QRUOV_OILS && (bit + bits) % 8 != 0;
    if (head) {
        room->block[0] = room->latest_bytes[i];
    }
    if (tail) {
        room->block[length - 1] = room->first_bytes[i + 1];
    }
    if (head + tail < length) {
        pieces_read(pieces, &pieces->key, QRUOV_PUBLIC_SEED_BYTES + first + head,
                    room->block + head, length - head - tail);
    }
    if (begins) {
        room->first_bytes[i] = room->block[0];
    }
    room->latest_bytes[i] = room->block[length - 1];
    return room->block;
}

static bool add_key(uint32_t *values, struct pieces *pieces, struct evaluator *evaluator) {
    for (size_t start = 0; start < QRUOV_C_DIGITS; start += QRUOV_BLOCK) {
        size_t digits = QRUOV_C_DIGITS - start < QRUOV_BLOCK ? QRUOV_C_DIGITS - start : QRUOV_BLOCK;
        next_weights(evaluator, start, QRUOV_C_DIGITS);
        for (size_t i = 0; i < QRUOV_OILS; i++) {
            const size_t bit = (i * QRUOV_C_DIGITS + start) * QRUOV_DIGIT_BITS,
                         bits = digits * QRUOV_DIGIT_BITS;
            const uint8_t *packed = take_block(pieces, &evaluator->key, i, bit, bits);
            if (!qruov_unpack(evaluator->block.symbols, digits, packed, bit % 8) ||
                (bit + bits == QRUOV_KEY_BITS && !bits_padding_is_zero(packed, bit % 8 + bits))) {
                return false;
            }
            values[i] += qruov_dot_digits(evaluator->block.symbols, evaluator->weights);
        }
    }
    return true;
}

/* A value is at most 127 * 126 times the number of digits, and so below 2^31. */
bool qruov_evaluate(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS],
                    struct pieces *pieces) {
    struct evaluator evaluator;
    memset(&evaluator, 0, offsetof(struct evaluator, equations));
    memset(values, 0, QRUOV_OILS * sizeof *values);
    begin_part(&evaluator, s, QRUOV_PART_C);
    if (!add_key(values, pieces, &evaluator)) {
        return false;
    }
    for (size_t first = 0; first < QRUOV_OILS; first += SIDE_BY_SIDE) {
        size_t count = QRUOV_OILS - first < SIDE_BY_SIDE ? QRUOV_OILS - first : SIDE_BY_SIDE;
        begin_part(&evaluator, s, QRUOV_PART_A);
        add_matrix(values, first, count, QRUOV_A, pieces->kept, &evaluator);
        begin_part(&evaluator, s, QRUOV_PART_B);
        add_matrix(values, first, count, QRUOV_B, pieces->kept, &evaluator);
    }
    return true;
}
