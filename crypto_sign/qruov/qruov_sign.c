/* Signing. With the vinegar y fixed, equation i is linear in the oil o:
 *
 *     w = A y      g = B^t y - S^t w      P_i(y - S o, o) = phi(y^t w) + 2 phi(g^t o)
 */
#include "declassify.h"
#include "qruov_matrices.h"
#include "qruov_prepared.h"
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
    uint8_t digest[QRUOV_DIGEST_BYTES];
    uint8_t salt[QRUOV_SALT_BYTES];
    uint8_t s[QRUOV_UNKNOWNS]; /* y, and then o */
    uint8_t minus_constants[QRUOV_OILS], target[QRUOV_OILS], free_values[QRUOV_OILS];
    union {
        struct qruov_system system;
        struct qruov_multiplier oil[QRUOV_M]; /* once that is solved */
    };
    struct qruov_trapdoor trapdoor;
};

struct equation {
    struct qruov_products products;
    struct qruov_row_vector minus_w;
};

#ifdef QRUOV_HAS_HOLES
static ALWAYS_INLINE void add_hole(struct qruov_sum *restrict sum, const struct qruov_hole *hole,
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

static ALWAYS_INLINE void mirror_hole(struct qruov_line *a, struct qruov_line *b,
                                      const struct qruov_hole *hole) {
#ifdef QRUOV_HAS_TWICE
    qruov_mirror_hole(a, b, hole->digit, hole->value);
#else
    add_hole(&a->w, hole, &b->y);
    add_hole(&b->w, hole, &a->y);
#endif
}
#endif

static ALWAYS_INLINE void multiply_next(struct qruov_products *products, enum qruov_matrix matrix,
                                        const uint8_t *elements, size_t count) {
    if (matrix == QRUOV_A) {
        qruov_times_a(products, elements, count);
    } else {
        qruov_times_b(products, elements, count);
    }
}

static ALWAYS_INLINE void multiply(struct qruov_products *products, struct qruov_reader *reader,
                                   size_t i, enum qruov_matrix matrix) {
    products->row = products->column = 0;
    qruov_open_matrix(reader, i, matrix);
    for (size_t left = qruov_digits_of(matrix) / L, count; (count = left) > 0; left -= count) {
        const uint8_t *elements = qruov_read(reader, &count);
        multiply_next(products, matrix, elements, count);
    }
#ifdef QRUOV_HAS_HOLES
    struct qruov_holes holes = qruov_holes_of(reader, matrix);
    for (struct qruov_hole hole; qruov_next_hole(&holes, matrix, &hole);) {
        if (matrix == QRUOV_B) {
            add_hole(&products->g[hole.column], &hole, QRUOV_Y(products, hole.row));
        } else if (hole.row == hole.column) {
            add_hole(QRUOV_W(products, hole.row), &hole, QRUOV_Y(products, hole.row));
        } else {
            mirror_hole(&products->lines[hole.row], &products->lines[hole.column], &hole);
        }
    }
#endif
}

static NOINLINE void multiply_a(struct equation *work, struct qruov_reader *reader, size_t i) {
    multiply(&work->products, reader, i, QRUOV_A);
}

static NOINLINE void multiply_b(struct equation *work, struct qruov_reader *reader, size_t i) {
    multiply(&work->products, reader, i, QRUOV_B);
}

static NOINLINE void begin_equations(struct equation *work, const struct signer *signer) {
    ROLLED
    for (size_t j = 0; j < QRUOV_V; j++) {
        qruov_clear_sum(QRUOV_W(&work->products, j));
        qruov_make_multipliers(QRUOV_Y(&work->products, j), signer->s + j * L, 1);
    }
}

/* From w come equation i's constant, for Sign's vector c, and g = -S^t w. It leaves w zero. */
static NOINLINE void use_w(struct signer *signer, size_t i, struct equation *work) {
    uint32_t minus_constant = 0;
    begin_row(&work->minus_w, 0);
    ROLLED
    for (size_t j = 0; j < QRUOV_V; j++) {
        uint8_t element[L];
        qruov_subtract_sum(element, NULL, QRUOV_W(&work->products, j));
        qruov_clear_sum(QRUOV_W(&work->products, j));
        for (size_t c = 0; c < L; c++) {
            minus_constant += (uint32_t)signer->s[j * L + c] * element[qruov_dual(c)];
        }
        set_element(&work->minus_w, j, element);
    }
    signer->minus_constants[i] = (uint8_t)qruov_reduce(minus_constant);
    multiply_row(work->products.g, &work->minus_w, 0, signer->trapdoor.digits);
}

/* From g comes row i of the system, which is Sign's matrix A. */
static NOINLINE void use_g(struct signer *signer, size_t i, const struct equation *work) {
    ROLLED
    for (size_t k = 0; k < QRUOV_M; k++) {
        for (size_t c = 0; c < L; c++) {
            signer->system.rows[i].digits[k * L + c] =
                (uint8_t)qruov_reduce(2 * work->products.g[k].projections[c]);
        }
    }
}

/* This frame is too large for wipe_stack, so it does no work of its own that might spill. */
static NOINLINE void linearise_group(struct signer *signer, size_t first, const uint8_t *seed) {
    struct qruov_reader reader;
    struct equation work;
    begin_equations(&work, signer);
    qruov_begin_group(&reader, seed, first);
    for (size_t i = first; i < first + QRUOV_GROUP && i < QRUOV_OILS; i++) {
        multiply_a(&work, &reader, i);
        use_w(signer, i, &work);
        multiply_b(&work, &reader, i);
        use_g(signer, i, &work);
    }
    wipe(&work, sizeof work);
    wipe_stack();
}

static void sample_from(uint8_t *digits, size_t count, size_t budget, const uint8_t *seed,
                        struct sponge *stream) {
    qruov_open_stream(stream, seed, QRUOV_SEED_BYTES, NULL, 0);
    qruov_sample(digits, count, budget, stream);
}

/* Sign, up to the vinegar. Returns false if there is no randomness. */
static NOINLINE bool choose_vinegar(struct signer *signer, struct pieces *pieces) {
    struct sponge *stream = &pieces->message; /* once the digest is made */
    memset(signer, 0, sizeof *signer);
    /* Three calls, in this order: NIST's generator changes its key after each. */
    if (pieces_draw(pieces, signer->seeds.vinegar, QRUOV_SEED_BYTES) != 0 ||
        pieces_draw(pieces, signer->seeds.salts, QRUOV_SEED_BYTES) != 0 ||
        pieces_draw(pieces, signer->seeds.free_values, QRUOV_SEED_BYTES) != 0) {
        return false;
    }
    qruov_end_digest(signer->digest, &pieces->message);
    pieces_hedge((uint8_t *)&signer->seeds, sizeof signer->seeds, pieces->key.bytes, signer->digest,
                 QRUOV_DIGEST_BYTES, stream);
    qruov_derive_trapdoor(&signer->trapdoor, pieces->key.bytes, stream);
    arrange(&signer->trapdoor);
    sample_from(signer->s, QRUOV_VINEGARS, QRUOV_BUDGET_VINEGARS, signer->seeds.vinegar, stream);
    sample_from(signer->free_values, QRUOV_OILS, QRUOV_BUDGET_OILS, signer->seeds.free_values,
                stream);
    return true;
}

/* Sign, from the linear system on. The loop over salts is its label 3. Leaves the salt and s in the
 * signer. */
static NOINLINE bool find_preimage(struct signer *signer, struct sponge *stream) {
    uint8_t *s = signer->s, *oil = s + QRUOV_VINEGARS;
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

    qruov_make_multipliers(signer->oil, oil, QRUOV_M);
    for (size_t j = 0; j < QRUOV_V; j++) {
        struct qruov_sum sum = {{0}};
        qruov_dot(&sum, signer->oil, row_of(&signer->trapdoor, j, signer->target), QRUOV_M);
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

static NOINLINE void write_signature(uint8_t *signature, const struct signer *signer,
                                     const struct move *move) {
    DECLASSIFY_BYTES(signer->salt, QRUOV_SALT_BYTES, "it goes into the signature");
    DECLASSIFY_BYTES(signer->s, QRUOV_UNKNOWNS, "it goes into the signature");
    move_message(move);
    memset(signature, 0, CRYPTO_BYTES);
    memcpy(signature, signer->salt, QRUOV_SALT_BYTES);
    qruov_pack(signature + QRUOV_SALT_BYTES, 0, signer->s, QRUOV_UNKNOWNS);
}

/* No register may hold a secret while the next frame is made, or an interrupt could save it in that
 * frame's padding, which nothing wipes. */
static ALWAYS_INLINE bool start(struct signer *signer, struct pieces *pieces,
                                const uint8_t *signature) {
    const bool has_vinegar =
        !pieces_is_in_stack(pieces, signature, signer) && choose_vinegar(signer, pieces);
    wipe_registers();
    return has_vinegar;
}

static ALWAYS_INLINE bool finish(struct signer *signer, bool has_system, struct pieces *pieces,
                                 uint8_t *signature, const struct move *move) {
    const bool found = has_system && find_preimage(signer, &pieces->message);
    if (found) {
        write_signature(signature, signer, move);
    }
    wipe(signer, sizeof *signer);
    wipe_stack();
    return found;
}

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    struct signer signer;
    const bool has_vinegar = start(&signer, pieces, signature);
    if (has_vinegar) {
        QRUOV_IN_PARALLEL
        for (size_t first = 0; first < QRUOV_OILS; first += QRUOV_GROUP) {
            linearise_group(&signer, first, pieces->kept);
        }
    }
    return finish(&signer, has_vinegar, pieces, signature, move);
}

#ifdef CRYPTO_SIGN_PREPARED
static NOINLINE void multiply_prepared(struct equation *work, const uint32_t *equation,
                                       enum qruov_matrix matrix) {
    const size_t first = matrix == QRUOV_A ? 0 : QRUOV_A_DIGITS, digits = qruov_digits_of(matrix);
    work->products.row = work->products.column = 0;
    if (is_little_endian()) { /* where the words' bytes are the digits in order */
        multiply_next(&work->products, matrix, (const uint8_t *)equation + first, digits / L);
        return;
    }
    for (size_t at = first; at < first + digits; at += L) {
        uint8_t element[L];
        for (size_t c = 0; c < L; c++) {
            element[c] = qruov_byte_of(equation, at + c);
        }
        multiply_next(&work->products, matrix, element, 1);
    }
}

/* As linearise_group. */
static NOINLINE void linearise_prepared(struct signer *signer, size_t first,
                                        const uint32_t *words) {
    struct equation work;
    begin_equations(&work, signer);
    for (size_t i = first; i < first + QRUOV_GROUP && i < QRUOV_OILS; i++) {
        multiply_prepared(&work, QRUOV_EQUATION_OF(words, i), QRUOV_A);
        use_w(signer, i, &work);
        multiply_prepared(&work, QRUOV_EQUATION_OF(words, i), QRUOV_B);
        use_g(signer, i, &work);
    }
    wipe(&work, sizeof work);
    wipe_stack();
}

/* A and B follow from the public seed, and C is not read. So the seed is all that can differ. */
bool scheme_begin_signing_prepared(struct pieces *pieces) {
    bool is_ours = scheme_begin_signing(pieces);
    for (size_t i = 0; i < QRUOV_PUBLIC_SEED_BYTES / 4; i++) {
        is_ours &= load_le32(pieces->kept + 4 * i) == pieces->prepared[i];
    }
    return is_ours;
}

bool scheme_sign_prepared(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    struct signer signer;
    const bool has_vinegar = start(&signer, pieces, signature);
    if (has_vinegar) {
        QRUOV_IN_PARALLEL
        for (size_t first = 0; first < QRUOV_OILS; first += QRUOV_GROUP) {
            linearise_prepared(&signer, first, pieces->prepared);
        }
    }
    return finish(&signer, has_vinegar, pieces, signature, move);
}
#endif
