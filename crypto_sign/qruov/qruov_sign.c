/* Signing. With the vinegar y fixed, equation i is linear in the oil o:
 *
 *     w = A y      g = B^t y - S^t w      P_i(y - S o, o) = phi(y^t w) + 2 phi(g^t o)
 */
#include "pieces.h"
#include "qruov_matrices.h"
#include "qruov_row.h"
#include "qruov_system.h"
#include "randombytes.h"
#include "wipe_stack.h"

#define L QRUOV_DEGREE

struct signer {
    struct sponge salts;
    struct {
        uint8_t vinegar[QRUOV_SEED_BYTES], salts[QRUOV_SEED_BYTES], free_values[QRUOV_SEED_BYTES];
    } seeds;
    const uint8_t *public_seed;
    uint8_t digest[QRUOV_DIGEST_BYTES];
    uint8_t salt[QRUOV_SALT_BYTES];
    uint8_t s[QRUOV_UNKNOWNS]; /* y, and then o */
    uint8_t minus_constants[QRUOV_OILS], target[QRUOV_OILS], free_values[QRUOV_OILS];
    struct qruov_multiplier multipliers[QRUOV_V]; /* y, and at last o */
    struct qruov_system system;
    struct qruov_trapdoor trapdoor;
};

struct equation {
    struct qruov_sum w[QRUOV_V], g[QRUOV_M];
    struct qruov_row_vector minus_w;
};

#ifdef QRUOV_HAS_HOLES
static void add_hole(struct qruov_sum *restrict sum, const struct qruov_hole *hole,
                     const struct qruov_multiplier *restrict factor) {
    const uint16_t(*pairs)[2] = factor->pairs + hole->digit;
#ifdef QRUOV_HAS_TWICE
    qruov_add_hole(sum, pairs, hole->value);
#else
    const uint32_t a = sum->projections[0] + hole->value * pairs[0][0],
                   b = sum->projections[1] + hole->value * pairs[0][1],
                   c = sum->projections[2] + hole->value * pairs[1][1];
    *sum = (struct qruov_sum){{a, b, c}};
#endif
}
#endif

static ALWAYS_INLINE void mirror(const struct qruov_sides *sides, size_t column,
                                 const uint8_t *elements, size_t count) {
#ifdef QRUOV_HAS_TWICE
    qruov_mirror(sides, column, elements, count);
#else
    qruov_scale(sides->sums + column, sides->row_factor, elements, count);
    qruov_dot(sides->row_sum, sides->factors + column, elements, count);
#endif
}

static NOINLINE void multiply_a(struct qruov_sum w[QRUOV_V], struct qruov_reader *reader,
                                const struct qruov_multiplier y[QRUOV_V]) {
    for (size_t row = 0; row < QRUOV_V; row++) {
        const struct qruov_sides sides = {&w[row], &y[row], w, y};
        for (size_t column = row, count; (count = QRUOV_V - column) > 0; column += count) {
            const uint8_t *elements = qruov_read(reader, &count);
            size_t diagonal = column == row; /* which has no mirror image */
            if (diagonal) {
                qruov_dot(&w[row], &y[row], elements, 1);
            }
            if (count > diagonal) {
                mirror(&sides, column + diagonal, elements + diagonal * L, count - diagonal);
            }
        }
    }
#ifdef QRUOV_HAS_HOLES
    struct qruov_holes holes = qruov_holes_of(reader, QRUOV_A);
    for (struct qruov_hole hole; qruov_next_hole(&holes, QRUOV_A, &hole);) {
        add_hole(&w[hole.row], &hole, &y[hole.column]);
        if (hole.row != hole.column) {
            add_hole(&w[hole.column], &hole, &y[hole.row]);
        }
    }
#endif
}

static NOINLINE void multiply_b(struct qruov_sum g[QRUOV_M], struct qruov_reader *reader,
                                const struct qruov_multiplier y[QRUOV_V]) {
    for (size_t row = 0; row < QRUOV_V; row++) {
        for (size_t column = 0, count; (count = QRUOV_M - column) > 0; column += count) {
            const uint8_t *elements = qruov_read(reader, &count);
            qruov_scale(&g[column], &y[row], elements, count);
        }
    }
#ifdef QRUOV_HAS_HOLES
    struct qruov_holes holes = qruov_holes_of(reader, QRUOV_B);
    for (struct qruov_hole hole; qruov_next_hole(&holes, QRUOV_B, &hole);) {
        add_hole(&g[hole.column], &hole, &y[hole.row]);
    }
#endif
}

/* Equation i gives its own row of the system and its own constant: Sign's matrix A and vector c. */
static NOINLINE void linearise(struct signer *signer, size_t i, struct equation *work,
                               struct qruov_reader *reader) {
    memset(work->w, 0, sizeof work->w);
    qruov_open_matrix(reader, i, QRUOV_A);
    multiply_a(work->w, reader, signer->multipliers);
    uint32_t minus_constant = 0;
    begin_row(&work->minus_w, 0);
    ROLLED
    for (size_t j = 0; j < QRUOV_V; j++) {
        uint8_t element[L];
        qruov_subtract_sum(element, NULL, &work->w[j]);
        for (size_t c = 0; c < L; c++) {
            minus_constant += (uint32_t)signer->s[j * L + c] * element[qruov_dual(c)];
        }
        set_element(&work->minus_w, j, element);
    }
    signer->minus_constants[i] = (uint8_t)qruov_reduce(minus_constant);
    multiply_row(work->g, &work->minus_w, 0, signer->trapdoor.digits);
    qruov_open_matrix(reader, i, QRUOV_B);
    multiply_b(work->g, reader, signer->multipliers);
    ROLLED
    for (size_t k = 0; k < QRUOV_M; k++) {
        for (size_t c = 0; c < L; c++) {
            signer->system.rows[i].digits[k * L + c] =
                (uint8_t)qruov_reduce(2 * work->g[k].projections[c]);
        }
    }
}

/* This frame is too large for wipe_stack, so it does no work of its own that might spill. */
static NOINLINE void linearise_group(struct signer *signer, size_t first) {
    struct qruov_reader reader;
    struct equation work;
    qruov_begin_group(&reader, signer->public_seed, first);
    for (size_t i = first; i < first + QRUOV_GROUP && i < QRUOV_OILS; i++) {
        linearise(signer, i, &work, &reader);
    }
    wipe(&work, sizeof work);
    wipe_stack();
}

static void sample_from(uint8_t *digits, size_t count, size_t budget, const uint8_t *seed,
                        struct sponge *stream) {
    qruov_open_stream(stream, seed, QRUOV_SEED_BYTES, NULL, 0);
    qruov_sample(digits, count, budget, stream);
}

/* Sign, with its randomness drawn. The loop over salts is its label 3. Leaves the salt and s in the
 * signer. */
static NOINLINE bool find_preimage(struct signer *signer, struct pieces *pieces) {
    struct sponge *stream = &pieces->message; /* once the digest is made */
    uint8_t *s = signer->s, *oil = s + QRUOV_VINEGARS;
    signer->public_seed = pieces->kept;
    qruov_end_digest(signer->digest, &pieces->message);
    pieces_hedge((uint8_t *)&signer->seeds, sizeof signer->seeds, pieces->key.bytes, signer->digest,
                 QRUOV_DIGEST_BYTES, stream);
    qruov_derive_trapdoor(&signer->trapdoor, pieces->key.bytes, stream);
    arrange(&signer->trapdoor);
    sample_from(s, QRUOV_VINEGARS, QRUOV_BUDGET_VINEGARS, signer->seeds.vinegar, stream);
    sample_from(signer->free_values, QRUOV_OILS, QRUOV_BUDGET_OILS, signer->seeds.free_values,
                stream);
    qruov_make_multipliers(signer->multipliers, s, QRUOV_V);
    QRUOV_IN_PARALLEL
    for (size_t first = 0; first < QRUOV_OILS; first += QRUOV_GROUP) {
        linearise_group(signer, first);
    }
    if (!qruov_factor(&signer->system)) {
        return false;
    }
    qruov_open_stream(&signer->salts, signer->seeds.salts, QRUOV_SEED_BYTES, NULL, 0);
    do {
        sponge_squeeze(&signer->salts, signer->salt, QRUOV_SALT_BYTES);
        qruov_sample_target(signer->target, signer->digest, signer->salt, stream);
        for (size_t i = 0; i < QRUOV_OILS; i++) {
            signer->system.right[i] = (uint32_t)signer->target[i] + signer->minus_constants[i];
        }
    } while (!qruov_solve(oil, &signer->system, signer->free_values));

    qruov_make_multipliers(signer->multipliers, oil, QRUOV_M);
    for (size_t j = 0; j < QRUOV_V; j++) {
        struct qruov_sum sum = {{0}};
        qruov_dot(&sum, signer->multipliers, row_of(&signer->trapdoor, j, signer->target), QRUOV_M);
        qruov_subtract_sum(s + j * L, s + j * L, &sum);
    }
    uint32_t sign = 1 + (qruov_mask_if_negative(s) & (QRUOV_Q - 2));
    for (size_t i = 0; i < QRUOV_UNKNOWNS; i++) {
        s[i] = (uint8_t)qruov_reduce(sign * s[i]);
    }
    return true;
}

bool scheme_begin_signing(struct pieces *pieces) {
    qruov_derive_public_seed(pieces->kept, pieces->key.bytes, &pieces->message);
    qruov_begin_digest(&pieces->message, pieces->kept);
    wipe_stack();
    return true;
}

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    struct signer signer;
    memset(&signer, 0, sizeof signer);
    /* Three calls, in this order: NIST's generator changes its key after each. */
    bool found = pieces_draw(pieces, signer.seeds.vinegar, QRUOV_SEED_BYTES) == 0 &&
                 pieces_draw(pieces, signer.seeds.salts, QRUOV_SEED_BYTES) == 0 &&
                 pieces_draw(pieces, signer.seeds.free_values, QRUOV_SEED_BYTES) == 0 &&
                 find_preimage(&signer, pieces);
    if (found) {
        move_message(move);
        memset(signature, 0, CRYPTO_BYTES);
        memcpy(signature, signer.salt, QRUOV_SALT_BYTES);
        qruov_pack(signature + QRUOV_SALT_BYTES, 0, signer.s, QRUOV_UNKNOWNS);
    }
    wipe(&signer, sizeof signer);
    wipe_stack();
    return found;
}
