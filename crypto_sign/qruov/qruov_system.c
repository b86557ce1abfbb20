#include "qruov_system.h"

#include "declassify.h"

#define EACH_HALF(x) (UINT32_C(0x00010001) * (x))

static uint32_t mask_if_equal(size_t a, size_t b) {
    return qruov_mask_if_zero((uint32_t)(a ^ b));
}

/* The product is off by less than 2^-8 < 1 / q, so the quotient is exact. */
static ALWAYS_INLINE uint32_t reduce_byte(uint32_t x) {
    return x - QRUOV_Q * (x * (0x10000 / QRUOV_Q + 1) >> 16);
}

/* x^(q - 2), whose exponent is b - 2 ones, a zero and a one. It takes 0 to 0. */
static uint32_t invert(uint32_t x) {
    uint32_t power = x;
    for (unsigned bit = QRUOV_DIGIT_BITS - 1; bit-- > 0;) {
        power = qruov_reduce(power * power * (bit == 1 ? 1 : x));
    }
    return power;
}

/* Four bytes, two at a time in the halves of a word. As 2^b = 1, one fold takes 255 + 126^2 back
 * into a byte, so entries are not reduced until they are needed. To fold is to subtract q times
 * what is above bit b, which can be done for all four at once. */
static ALWAYS_INLINE uint32_t add_multiple(uint32_t to, uint32_t factor, uint32_t from,
                                           uint32_t bytes) {
    const uint32_t even = (to & bytes) + factor * (from & bytes);
    const uint32_t odd = (to >> 8 & bytes) + factor * (from >> 8 & bytes);
    const uint32_t above =
        (even >> QRUOV_DIGIT_BITS & bytes) + ((odd >> QRUOV_DIGIT_BITS & bytes) << 8);
    return even + (odd << 8) - QRUOV_Q * above;
}

/* Adds to the pivot, while it is zero in column c, the first later row that is not. */
static NOINLINE void find_pivot(struct qruov_system *system, size_t c) {
    uint32_t *restrict found = system->pivot.words;
    uint32_t wanted = qruov_mask_if_zero(reduce_byte(system->rows[c].digits[c])), added = 0;
    memset(&system->pivot, 0, sizeof system->pivot);
    for (size_t j = c + 1; j < QRUOV_SYSTEM_ROWS; j++) {
        union qruov_row *row = &system->rows[j];
        const uint32_t digit = reduce_byte(row->digits[c]);
        row->digits[c] = (uint8_t)digit;
        uint32_t mask = wanted & ~qruov_mask_if_zero(digit);
        wanted &= ~mask;
        added |= mask & (uint32_t)j;
        const uint32_t *restrict words = row->words;
        ROLLED
        for (size_t i = c / 4; i < QRUOV_ROW_WORDS; i++) {
            found[i] |= mask & words[i];
        }
    }
    system->steps[c].added = (uint8_t)added;
}

static NOINLINE void eliminate(struct qruov_system *system, size_t c) {
    const uint32_t bytes = opaque(EACH_HALF(0xFF)); /* in a register, where a shift is free */
    const uint32_t *restrict from = system->pivot.words;
    for (size_t j = c + 1; j < QRUOV_SYSTEM_ROWS; j++) {
        const uint32_t multiplier = system->rows[j].digits[c];
        uint32_t *restrict words = system->rows[j].words;
        for (size_t i = c / 4; i < QRUOV_ROW_WORDS; i++) {
            words[i] = add_multiple(words[i], multiplier, from[i], bytes);
        }
    }
}

/* Column c is left holding the multipliers, and row c the pivot row, scaled to start with -1. */
bool qruov_factor(struct qruov_system *system) {
    uint32_t free_columns = 0;
    for (size_t c = 0; c < QRUOV_OILS; c++) {
        uint8_t *pivot = system->pivot.digits, *own = system->rows[c].digits;
        find_pivot(system, c);
        uint32_t leading = qruov_reduce((uint32_t)pivot[c] + own[c]);
        uint32_t is_free = qruov_mask_if_zero(leading);
        uint32_t factor = qruov_reduce(QRUOV_Q - invert(leading)) | (is_free & 1);
        size_t spare = is_free & (QRUOV_OILS + free_columns);
        free_columns += is_free & 1;
        system->steps[c].factor = (uint8_t)factor;
        system->steps[c].spare = (uint8_t)spare;
        for (size_t k = c / 4 * 4; k <= c; k++) {
            pivot[k] = 0;
        }
        for (size_t k = c + 1; k < QRUOV_OILS; k++) {
            own[k] = pivot[k] = (uint8_t)qruov_reduce(factor * ((uint32_t)pivot[k] + own[k]));
        }
        for (size_t j = QRUOV_OILS; j < QRUOV_SYSTEM_ROWS; j++) {
            system->rows[j].digits[c] |=
                (uint8_t)(mask_if_equal(j, spare) & 1); /* which moves it */
        }
        eliminate(system, c);
    }
    uint32_t has_failed = (QRUOV_MOST_FREE - free_columns) >> 31;
    DECLASSIFY(has_failed, "the caller is told, and nothing is signed");
    return !has_failed;
}

bool qruov_solve(uint8_t solution[QRUOV_OILS], struct qruov_system *system,
                 const uint8_t free_values[QRUOV_MOST_FREE]) {
    uint32_t *right = system->right, unmet = 0;
    memset(right + QRUOV_OILS, 0, QRUOV_MOST_FREE * sizeof *right);
    for (size_t c = 0; c < QRUOV_OILS; c++) {
        uint32_t value = right[c];
        for (size_t j = c + 1; j < QRUOV_SYSTEM_ROWS; j++) {
            value += right[j] & mask_if_equal(j, system->steps[c].added);
        }
        right[c] = value = qruov_reduce(system->steps[c].factor * qruov_reduce(value));
        for (size_t j = c + 1; j < QRUOV_SYSTEM_ROWS; j++) {
            right[j] += system->rows[j].digits[c] * value;
        }
    }
    for (size_t j = QRUOV_OILS; j < QRUOV_SYSTEM_ROWS; j++) {
        unmet |= qruov_reduce(right[j]);
    }
    uint32_t is_solvable = qruov_mask_if_zero(unmet);
    DECLASSIFY(is_solvable,
               "the number of salts that are tried, which tells of the rank, is not hidden");
    if (!is_solvable) {
        return false;
    }
    uint32_t unused = 0;
    for (size_t i = QRUOV_MOST_FREE; i-- > 0;) {
        unused = unused << 8 | free_values[i];
    }
    for (size_t c = QRUOV_OILS; c-- > 0;) {
        uint32_t value = QRUOV_Q - right[c], is_bound = qruov_mask_if_zero(system->steps[c].spare);
        for (size_t k = c + 1; k < QRUOV_OILS; k++) {
            value += (uint32_t)system->rows[c].digits[k] * solution[k];
        }
        solution[c] = (uint8_t)((qruov_reduce(value) & is_bound) | (unused & ~is_bound));
        unused = (unused & is_bound) | (unused >> 8 & ~is_bound);
    }
    return true;
}
