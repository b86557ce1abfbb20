#include "qruov_monomials.h"

#define L QRUOV_DEGREE

/* `multiply` gives the projections of `count` elements times twice the row's. Before they are
 * reduced, they are at most 10 * 126 * 7 * 127 < 2^21. */
#if QRUOV_DEGREE == 3

#define AT_ONCE (QRUOV_V + QRUOV_M)
#define set_row(monomials, twice) qruov_project((monomials)->twice_row, twice)

/* So short a product is faster where it stays in registers than by a kernel. */
static NOINLINE void multiply(unmerged_byte *weights, const struct qruov_monomials *monomials,
                              const unmerged_byte *elements, size_t count) {
    uint32_t numbers[2 * L - 1];
    memcpy(numbers, monomials->twice_row, sizeof numbers);
    const unmerged_byte *const end = elements + count * L;
    do {
        const uint32_t a = elements[0], b = elements[1], c = elements[2];
        FLATTENED
        for (size_t i = 0; i < L; i++) {
            weights[i] = (uint8_t)qruov_reduce_small(a * numbers[i] + b * numbers[i + 1] +
                                                     c * numbers[i + 2]);
        }
        weights += L, elements += L;
    } while (elements != end);
}

#else

#define AT_ONCE 6
#define set_row(monomials, twice) qruov_make_multipliers(&(monomials)->twice_row, twice, 1)

static void multiply(unmerged_byte *weights, const struct qruov_monomials *monomials,
                     const uint8_t *elements, size_t count) {
    struct qruov_sum sums[AT_ONCE];
    ROLLED
    for (size_t k = 0; k < count; k++) {
        qruov_clear_sum(&sums[k]);
    }
    qruov_scale(sums, &monomials->twice_row, elements, count);
    ROLLED
    for (size_t k = 0; k < count; k++, weights += L) {
        const struct qruov_sum sum = sums[k];
        for (size_t c = 0; c < L; c++) {
            weights[c] = (uint8_t)qruov_reduce_small(sum.projections[c]);
        }
    }
}

#endif

static void begin_row(struct qruov_monomials *monomials, size_t row) {
    uint8_t twice[L];
    for (size_t c = 0; c < L; c++) {
        twice[c] = (uint8_t)qruov_reduce_small(2u * monomials->s[row * L + c]);
    }
    set_row(monomials, twice);
    monomials->row = row;
    monomials->column = monomials->part == QRUOV_PART_B ? QRUOV_V : row;
}

void qruov_begin_monomials(struct qruov_monomials *monomials, const uint8_t *s,
                           enum qruov_part part) {
    monomials->s = s;
    monomials->part = part;
    begin_row(monomials, part == QRUOV_PART_C ? QRUOV_V : 0);
}

void qruov_next_monomials(uint8_t *weights, size_t count, struct qruov_monomials *monomials) {
    const size_t end = monomials->part == QRUOV_PART_A ? QRUOV_V : QRUOV_V + QRUOV_M;
    while (count > 0) {
        if (monomials->column == end) {
            begin_row(monomials, monomials->row + 1);
        }
        size_t run = end - monomials->column < count ? end - monomials->column : count;
        run = run < AT_ONCE ? run : AT_ONCE;
        multiply(weights, monomials, monomials->s + monomials->column * L, run);
        if (monomials->column == monomials->row) {
            for (size_t c = 0; c < L; c++) {
                ((unmerged_byte *)weights)[c] =
                    (uint8_t)qruov_reduce_small(QRUOV_HALF * weights[c]);
            }
        }
        monomials->column += run;
        weights += run * L;
        count -= run;
    }
}
