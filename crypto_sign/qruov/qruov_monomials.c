#include "qruov_monomials.h"

#define AT_ONCE (QRUOV_DEGREE == 3 ? 16 : 6)

static void begin_row(struct qruov_monomials *monomials, size_t row) {
    uint8_t twice[QRUOV_DEGREE];
    for (size_t c = 0; c < QRUOV_DEGREE; c++) {
        twice[c] = (uint8_t)qruov_reduce(2u * monomials->s[row * QRUOV_DEGREE + c]);
    }
    qruov_make_multipliers(&monomials->twice_row, twice, 1);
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
        struct qruov_sum sums[AT_ONCE];
        memset(sums, 0, run * sizeof *sums);
        qruov_scale(sums, &monomials->twice_row, monomials->s + monomials->column * QRUOV_DEGREE,
                    run);
        for (size_t c = 0; monomials->column == monomials->row && c < QRUOV_DEGREE; c++) {
            sums[0].projections[c] *= QRUOV_HALF;
        }
        ROLLED
        for (size_t k = 0; k < run; k++, weights += QRUOV_DEGREE) {
            for (size_t c = 0; c < QRUOV_DEGREE; c++) {
                ((unmerged_byte *)weights)[c] = (uint8_t)qruov_reduce(sums[k].projections[c]);
            }
        }
        monomials->column += run;
        count -= run;
    }
}
