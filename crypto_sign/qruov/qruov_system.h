/* The signer's m x m linear system, solved by masks: no entry decides a branch or an address.
 *
 * The pivot of column c is always made in row c. If the column is free, that row moves to one of
 * delta spare rows instead, where it goes on as a candidate and ends as a condition on the
 * right-hand side. What was done is kept, so that each new right-hand side costs only m^2 steps. */
#ifndef QRUOV_SYSTEM_H
#define QRUOV_SYSTEM_H

#include "qruov_field.h"

#define qruov_factor QRUOV_NAME(factor)
#define qruov_solve QRUOV_NAME(solve)

#define QRUOV_SYSTEM_ROWS (QRUOV_OILS + QRUOV_MOST_FREE)
#define QRUOV_ROW_WORDS ((QRUOV_OILS + 3) / 4)

union qruov_row {
    uint8_t digits[4 * QRUOV_ROW_WORDS];
    uint32_t words[QRUOV_ROW_WORDS];
};

struct qruov_system {
    union qruov_row rows[QRUOV_SYSTEM_ROWS]; /* zeros, but for the m x m digits */
    union qruov_row pivot;
    struct {
        uint8_t added; /* the row that was added to the pivot row, or 0 */
        uint8_t factor;
        uint8_t spare; /* the row that it moved to, or 0 */
    } steps[QRUOV_OILS];
    uint32_t right[QRUOV_SYSTEM_ROWS];
};

/* In the place of Sign's LUdecompose. Returns false if more than delta columns are free. */
bool qruov_factor(struct qruov_system *system);

/* Sign's test and sample_a_solution. Solves for the first m of `right`, which may be any numbers
 * below 2^16, and overwrites them. The free unknowns take the digits of `free_values`, the last
 * unknown first. Returns false if there is no solution. */
bool qruov_solve(uint8_t solution[QRUOV_OILS], struct qruov_system *system,
                 const uint8_t free_values[QRUOV_MOST_FREE]);

#endif
