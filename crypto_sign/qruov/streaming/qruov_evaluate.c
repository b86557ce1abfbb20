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
    uint8_t places[QRUOV_BLOCK];
    union {
        struct qruov_block_weights lane_weights;
        _Alignas(4) uint8_t symbols[QRUOV_BLOCK]; /* of the key, or of a tail */
    };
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
    if (end - start < QRUOV_BLOCK) {
        memset(evaluator->weights + (end - start), 0, QRUOV_BLOCK - (end - start));
    }
}

static void begin_part(struct evaluator *evaluator, const uint8_t *s, enum qruov_part part) {
    qruov_begin_monomials(&evaluator->monomials, s, part);
    evaluator->made = 0;
}

static NOINLINE void set_lane_weights(struct qruov_block_weights *lanes, const uint8_t *weights) {
    const uint32_t bytes = opaque(0x00FF00FF); /* in a register, where a shift is free */
    ROLLED
    for (size_t i = 0; i < QRUOV_BLOCK / 4; i += 2, weights += KECCAK_LANE_BYTES) {
        const uint32_t low = load_le32(weights), high = load_le32(weights + 4);
        const uint32_t a = (low & 0xFFFF) | high << 16, b = low >> 16 | (high & 0xFFFF0000);
        qruov_set_weights(&lanes->whole[i], &lanes->upper[i], a & bytes, b & bytes);
        qruov_set_weights(&lanes->whole[i + 1], &lanes->upper[i + 1], a >> 8 & bytes,
                          b >> 8 & bytes);
    }
}

/* The next block of a matrix that has `digits` left. */
static ALWAYS_INLINE void add_block(uint32_t *value, struct equation *equation, size_t digits,
                                    struct evaluator *evaluator) {
    sponge_next_block(&equation->stream, QRUOV_BLOCK / KECCAK_LANE_BYTES);
    size_t holes =
        qruov_weigh_block(value, evaluator->places, &equation->stream, &evaluator->lane_weights);
    *value = qruov_reduce(*value);
    holes = qruov_holes_before(digits, evaluator->places, holes);
    holes = holes < QRUOV_MOST_HOLES - equation->holes ? holes : QRUOV_MOST_HOLES - equation->holes;
    unmerged_byte *kept = equation->hole_weights + equation->holes;
    equation->holes += holes;
    ROLLED
    for (const uint8_t *place = evaluator->places, *end = place + holes; place != end; place++) {
        *kept++ = evaluator->weights[*place];
    }
}

static NOINLINE uint32_t weigh_holes(struct equation *equation, enum qruov_matrix matrix,
                                     uint8_t block[QRUOV_BLOCK]) {
    struct qruov_tail tail = qruov_tail_of(matrix, block);
    const size_t lane = (size_t)(tail.next - 1 - block) / KECCAK_LANE_BYTES,
                 holes = equation->holes;
    sponge_read_lanes(&equation->stream, lane, block + lane * KECCAK_LANE_BYTES,
                      QRUOV_BLOCK / KECCAK_LANE_BYTES - lane);
    uint32_t value = 0;
    for (size_t i = 0; i < holes; i++) {
        value += equation->hole_weights[i] * qruov_next_spare(&tail, block, &equation->stream);
    }
    return value;
}

static void add_matrix(uint32_t *values, size_t first, size_t count, enum qruov_matrix matrix,
                       const uint8_t *seed, struct evaluator *evaluator) {
    const size_t digits = qruov_digits_of(matrix);
    struct equation *equations = evaluator->equations;
    ROLLED
    for (size_t i = 0; i < count; i++) {
        qruov_open_public_stream(&equations[i].stream, seed, first + i, matrix);
        equations[i].holes = 0;
    }
    for (size_t start = 0; start < digits; start += QRUOV_BLOCK) {
        next_weights(evaluator, start, digits);
        set_lane_weights(&evaluator->lane_weights, evaluator->weights);
        ROLLED
        for (size_t i = 0; i < count; i++) {
            add_block(&values[first + i], &equations[i], digits - start, evaluator);
        }
    }
    ROLLED
    for (size_t i = 0; i < count; i++) {
        values[first + i] += weigh_holes(&equations[i], matrix, evaluator->symbols);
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
            if (!qruov_unpack(evaluator->symbols, digits, packed, bit % 8) ||
                (bit + bits == QRUOV_KEY_BITS && !bits_padding_is_zero(packed, bit % 8 + bits))) {
                return false;
            }
            values[i] += qruov_dot_digits(evaluator->symbols, evaluator->weights);
        }
    }
    return true;
}

/* The digits of C, or the holes of a matrix, add less than 2^26 to a value. A block adds less than
 * 2^30, after which the value is reduced. */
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
