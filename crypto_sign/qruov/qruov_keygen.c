/* Key generation. Let T be the upper triangle of A with its diagonal halved. Then
 *
 *     E = B - T S        D = S^t E        C = D + D^t
 *
 * which takes half the products of the definition, and each row of T as it is squeezed. */
#include "declassify.h"
#include "qruov_matrices.h"
#include "qruov_row.h"
#include "randombytes.h"
#include "wipe_stack.h"

#define L QRUOV_DEGREE

#ifdef QRUOV_HAS_TWICE
#define ROWS_AT_ONCE 2
#else
#define ROWS_AT_ONCE 1
#endif

/* For one equation. All but the finished C is secret. */
struct generator {
    uint8_t e[QRUOV_V][QRUOV_OILS];
    union {
        struct {
            struct qruov_sum sums[QRUOV_M * ROWS_AT_ONCE]; /* those of the rows by turns */
            struct qruov_multiplier factors[ROWS_AT_ONCE];
        };
        uint32_t polynomials[QRUOV_M][2 * L - 1];
    };
#ifdef QRUOV_HAS_TWICE /* the columns of E are multiplied where they lie */
    union {
        struct qruov_row_vector row;
        uint8_t c[QRUOV_C_DIGITS];
    };
#else
    struct qruov_row_vector row;
    uint8_t c[QRUOV_C_DIGITS];
#endif
};

static void read_b(struct generator *work, struct qruov_reader *reader) {
    uint8_t *digits = (uint8_t *)work->e;
    for (size_t left = QRUOV_V * QRUOV_M, count; (count = left) > 0; left -= count) {
        const uint8_t *elements = qruov_read(reader, &count);
        copy_unaligned(digits, elements, count * L);
        digits += count * L;
    }
#ifdef QRUOV_HAS_HOLES
    struct qruov_holes holes = qruov_holes_of(reader, QRUOV_B);
    for (struct qruov_hole hole; qruov_next_hole(&holes, QRUOV_B, &hole);) {
        work->e[hole.row][hole.column * L + hole.digit] = (uint8_t)hole.value;
    }
#endif
}

/* The next elements of T, from this place on. */
static ALWAYS_INLINE const uint8_t *read_t(struct qruov_reader *reader, size_t *count, size_t row,
                                           size_t column) {
    uint8_t *elements = qruov_read(reader, count);
    for (size_t c = 0; column == row && c < L; c++) {
        elements[c] = (uint8_t)qruov_reduce(QRUOV_HALF * elements[c]);
    }
    return elements;
}

static ALWAYS_INLINE void read_row(struct generator *work, size_t row,
                                   struct qruov_reader *reader) {
    begin_row(&work->row, row);
    for (size_t column = row, count; (count = QRUOV_V - column) > 0; column += count) {
        const uint8_t *elements = read_t(reader, &count, row, column);
        extend_row(&work->row, column, elements, L, count);
    }
}

#ifdef QRUOV_HAS_TWICE

/* Adds each of two elements, times one row of S, to its sums. */
static ALWAYS_INLINE void add_both(struct generator *work, const uint8_t *first,
                                   const uint8_t *second, const uint8_t *trapdoor_row) {
    qruov_make_multipliers(&work->factors[0], first, 1);
    qruov_make_multipliers(&work->factors[1], second, 1);
    qruov_scale_twice(work->sums, work->factors, trapdoor_row, QRUOV_M);
}

static const uint8_t zero[L];

/* One row of T is kept, and the next meets it as it is squeezed. */
static void multiply_rows(struct generator *work, size_t row, struct qruov_reader *reader,
                          const uint8_t *trapdoor) {
    read_row(work, row, reader);
    memset(work->sums, 0, sizeof work->sums);
    add_both(work, work->row.elements[row], zero, trapdoor + row * QRUOV_OILS);
    for (size_t column = row + 1, count; (count = QRUOV_V - column) > 0;) {
        const uint8_t *elements = read_t(reader, &count, row + 1, column);
        for (; count > 0; count--, column++, elements += L) {
            add_both(work, work->row.elements[column], elements, trapdoor + column * QRUOV_OILS);
        }
    }
}

static void multiply_columns(struct generator *work, size_t k, const uint8_t *trapdoor) {
    memset(work->sums, 0, sizeof work->sums);
    for (size_t row = 0; row < QRUOV_V; row++) {
        const uint8_t *first = &work->e[row][k * L];
        add_both(work, first, k + 1 < QRUOV_M ? first + L : zero, trapdoor + row * QRUOV_OILS);
    }
}

#else

static void multiply_rows(struct generator *work, size_t row, struct qruov_reader *reader,
                          const uint8_t *trapdoor) {
    read_row(work, row, reader);
    multiply_row(work->sums, &work->row, row, trapdoor);
}

static void multiply_columns(struct generator *work, size_t k, const uint8_t *trapdoor) {
    begin_row(&work->row, 0);
    extend_row(&work->row, 0, (const uint8_t *)work->e + k * L, QRUOV_OILS, QRUOV_V);
    multiply_row(work->sums, &work->row, 0, trapdoor);
}

#endif

static NOINLINE void subtract_rows(struct generator *work, size_t first,
                                   struct qruov_reader *reader, const uint8_t *trapdoor) {
    multiply_rows(work, first, reader, trapdoor);
    const size_t end = first + ROWS_AT_ONCE < QRUOV_V ? first + ROWS_AT_ONCE : QRUOV_V;
    ROLLED
    for (size_t row = first; row < end; row++) {
        const struct qruov_sum *sum = &work->sums[row - first];
        ROLLED
        for (size_t k = 0; k < QRUOV_M; k++, sum += ROWS_AT_ONCE) {
            qruov_subtract_sum(&work->e[row][k * L], &work->e[row][k * L], sum);
        }
    }
}

#ifdef QRUOV_HAS_HOLES
static ALWAYS_INLINE void add_multiple(uint32_t *restrict terms, const uint8_t *restrict row,
                                       uint32_t multiplier) {
#ifdef QRUOV_HAS_TWICE
    qruov_add_multiple(terms, row, multiplier);
#else
    ROLLED
    for (size_t k = 0; k < QRUOV_M; k++, terms += 2 * L - 1, row += L * QRUOV_INTERLEAVED) {
        uint32_t sums[L];
        for (size_t c = 0; c < L; c++) {
            sums[c] = terms[c] + multiplier * row[c * QRUOV_INTERLEAVED];
        }
        for (size_t c = 0; c < L; c++) {
            terms[c] = sums[c];
        }
    }
#endif
}

/* A hole is a multiple of a power of x, so its product only shifts. Those of one row are summed as
 * polynomials, and reduced by f once. */
static NOINLINE void subtract_holes(struct generator *work, struct qruov_reader *reader,
                                    const uint8_t *trapdoor) {
    struct qruov_holes holes = qruov_holes_of(reader, QRUOV_A);
    struct qruov_hole hole = {0};
    for (bool more = qruov_next_hole(&holes, QRUOV_A, &hole); more;) {
        const size_t row = hole.row;
        memset(work->polynomials, 0, sizeof work->polynomials);
        for (; more && hole.row == row; more = qruov_next_hole(&holes, QRUOV_A, &hole)) {
            const uint8_t *element =
                trapdoor + hole.column / QRUOV_INTERLEAVED * QRUOV_INTERLEAVED * QRUOV_OILS +
                hole.column % QRUOV_INTERLEAVED;
            uint32_t factor =
                qruov_reduce((QRUOV_Q - hole.value) * (hole.column == row ? QRUOV_HALF : 1));
            add_multiple((uint32_t *)work->polynomials + hole.digit, element, factor);
        }
        ROLLED
        for (size_t k = 0; k < QRUOV_M; k++) {
            uint32_t terms[2 * L - 1];
            FLATTENED
            for (size_t i = 0; i < 2 * L - 1; i++) {
                terms[i] = work->polynomials[k][i];
            }
            unmerged_byte *element = &work->e[row][k * L];
            for (size_t i = 2 * L - 2; i >= L; i--) {
                terms[i - L + QRUOV_F_E] += QRUOV_F_A * terms[i];
                terms[i - L] += terms[i];
            }
            for (size_t c = 0; c < L; c++) {
                element[c] = (uint8_t)qruov_reduce(element[c] + terms[c]);
            }
        }
    }
}
#endif

/* Entry (j, k) of D goes to the upper triangle, and on the diagonal counts twice. */
static void derive_c(struct generator *work, const uint8_t *trapdoor) {
    memset(work->c, 0, sizeof work->c);
    for (size_t k = 0; k < QRUOV_M; k++) {
        if (k % ROWS_AT_ONCE == 0) {
            multiply_columns(work, k, trapdoor);
        }
        ROLLED
        for (size_t j = 0; j < QRUOV_M; j++) {
            size_t row = j < k ? j : k, column = j + k - row;
            uint8_t *entry = work->c + (row * (2 * QRUOV_M - 1 - row) / 2 + column) * L;
            const struct qruov_sum *sum = &work->sums[j * ROWS_AT_ONCE + k % ROWS_AT_ONCE];
            uint32_t digits[L];
            for (size_t c = 0; c < L; c++) {
                digits[c] = entry[c] + (sum->projections[qruov_dual(c)] << (j == k));
            }
            for (size_t c = 0; c < L; c++) {
                ((unmerged_byte *)entry)[c] = (uint8_t)qruov_reduce(digits[c]);
            }
        }
    }
}

/* KeyGen, label 2: P_{i,3}. */
static NOINLINE void derive_equation(uint8_t *pk, size_t i, const uint8_t *trapdoor,
                                     struct generator *work, struct qruov_reader *reader) {
    qruov_open_matrix(reader, i, QRUOV_B);
    read_b(work, reader);
    qruov_open_matrix(reader, i, QRUOV_A);
    for (size_t row = 0; row < QRUOV_V; row += ROWS_AT_ONCE) {
        subtract_rows(work, row, reader, trapdoor);
    }
#ifdef QRUOV_HAS_HOLES
    subtract_holes(work, reader, trapdoor);
#endif
    derive_c(work, trapdoor);
    QRUOV_ONE_AT_A_TIME /* neighbours share a byte */
        qruov_pack(pk + QRUOV_PUBLIC_SEED_BYTES, i * QRUOV_C_DIGITS, work->c, QRUOV_C_DIGITS);
}

/* This frame is too large for wipe_stack, so it does no work of its own that might spill. */
static NOINLINE void derive_group(uint8_t *pk, size_t first, const uint8_t *trapdoor) {
    struct qruov_reader reader;
    struct generator work;
    qruov_begin_group(&reader, pk, first);
    for (size_t i = first; i < first + QRUOV_GROUP && i < QRUOV_OILS; i++) {
        derive_equation(pk, i, trapdoor, &work, &reader);
    }
    wipe(&work, sizeof work);
    wipe_stack();
}

static NOINLINE void expand_key(uint8_t *pk, struct qruov_trapdoor *trapdoor, const uint8_t *sk) {
    struct sponge stream;
    qruov_derive_public_seed(pk, sk, &stream);
    qruov_derive_trapdoor(trapdoor, sk, &stream);
    arrange(trapdoor);
    wipe(&stream, sizeof stream);
    wipe_stack();
}

/* KeyGen. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
    if (randombytes(sk, CRYPTO_SECRETKEYBYTES) != 0) {
        wipe(sk, CRYPTO_SECRETKEYBYTES);
        return -1;
    }
    struct qruov_trapdoor trapdoor;
    expand_key(pk, &trapdoor, sk);
    QRUOV_IN_PARALLEL
    for (size_t first = 0; first < QRUOV_OILS; first += QRUOV_GROUP) {
        derive_group(pk, first, trapdoor.digits);
    }
    DECLASSIFY_BYTES(pk, CRYPTO_PUBLICKEYBYTES, "this is the finished public key");
    wipe(&trapdoor, sizeof trapdoor);
    wipe_stack();
    return 0;
}
