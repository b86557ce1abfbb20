/* Key generation. Let T be the upper triangle of A with its diagonal halved. Then
 *
 *     E = B - T S        D = S^t E        C = D + D^t
 *
 * which takes half the products of the definition, and each row of T as it is squeezed. */
#include "qruov_matrices.h"
#include "qruov_row.h"
#include "randombytes.h"
#include "wipe_stack.h"

#define L QRUOV_DEGREE

/* For one equation. All but the finished C is secret. */
struct generator {
    uint8_t e[QRUOV_V][QRUOV_OILS];
    struct qruov_sum sums[QRUOV_M];
    struct qruov_row_vector row;
    union {
        uint32_t polynomials[QRUOV_M][2 * L - 1];
        uint8_t c[QRUOV_C_DIGITS];
    };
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

static NOINLINE void subtract_row(struct generator *work, size_t row, struct qruov_reader *reader,
                                  const uint8_t *trapdoor) {
    begin_row(&work->row, row);
    for (size_t column = row, count; (count = QRUOV_V - column) > 0; column += count) {
        uint8_t *elements = qruov_read(reader, &count);
        for (size_t c = 0; column == row && c < L; c++) {
            elements[c] = (uint8_t)qruov_reduce(QRUOV_HALF * elements[c]);
        }
        extend_row(&work->row, column, elements, L, count);
    }
    multiply_row(work->sums, &work->row, row, trapdoor);
    ROLLED
    for (size_t k = 0; k < QRUOV_M; k++) {
        qruov_subtract_sum(&work->e[row][k * L], &work->e[row][k * L], &work->sums[k]);
    }
}

#ifdef QRUOV_HAS_HOLES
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
            ROLLED
            for (size_t k = 0; k < QRUOV_M; k++, element += L * QRUOV_INTERLEAVED) {
                uint32_t *restrict terms = work->polynomials[k] + hole.digit;
                uint32_t sums[L];
                for (size_t c = 0; c < L; c++) {
                    sums[c] = terms[c] + factor * element[c * QRUOV_INTERLEAVED];
                }
                for (size_t c = 0; c < L; c++) {
                    terms[c] = sums[c];
                }
            }
        }
        ROLLED
        for (size_t k = 0; k < QRUOV_M; k++) {
            uint32_t terms[2 * L - 1];
            FLATTENED
            for (size_t i = 0; i < 2 * L - 1; i++) {
                terms[i] = work->polynomials[k][i];
            }
            lone_byte *element = &work->e[row][k * L];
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
        begin_row(&work->row, 0);
        extend_row(&work->row, 0, (const uint8_t *)work->e + k * L, QRUOV_OILS, QRUOV_V);
        multiply_row(work->sums, &work->row, 0, trapdoor);
        ROLLED
        for (size_t j = 0; j < QRUOV_M; j++) {
            size_t row = j < k ? j : k, column = j + k - row;
            uint8_t *entry = work->c + (row * (2 * QRUOV_M - 1 - row) / 2 + column) * L;
            for (size_t c = 0; c < L; c++) {
                uint32_t digit = work->sums[j].projections[qruov_dual(c)] << (j == k);
                entry[c] = (uint8_t)qruov_reduce(entry[c] + digit);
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
    for (size_t row = 0; row < QRUOV_V; row++) {
        subtract_row(work, row, reader, trapdoor);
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
    wipe(&trapdoor, sizeof trapdoor);
    return 0;
}
