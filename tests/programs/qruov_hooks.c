/* Stands between QR-UOV's files, by the linker's --wrap, to reach what no known answer does. */
#include "qruov_matrices.h"
#include "qruov_sample.h"
#include "qruov_system.h"

#define JOIN(a, b) a##b
#define WRAPPER(name) JOIN(__wrap_, name)
#define REAL(name) JOIN(__real_, name)

void REAL(qruov_sample)(uint8_t *, size_t, size_t, struct sponge *);
void REAL(sponge_squeeze)(struct sponge *, uint8_t *, size_t);
void REAL(sponge_read_lanes)(const struct sponge *, size_t, uint8_t *, size_t);

int zero_vinegar, extra_holes;

void WRAPPER(qruov_sample)(uint8_t *digits, size_t count, size_t budget, struct sponge *stream) {
    REAL(qruov_sample)(digits, count, budget, stream);
    if (zero_vinegar && count == QRUOV_VINEGARS) {
        memset(digits, 0, count);
    }
}

/* One symbol in sixteen more is a hole, so that every public matrix runs out of spares. */
static void add_holes(const struct sponge *sponge, uint8_t *output, size_t length) {
    for (size_t i = 0; extra_holes && sponge->rate == SHAKE128_RATE && i < length; i++) {
        output[i] |= output[i] % 16 == 5 ? 0xFF : 0;
    }
}

void WRAPPER(sponge_squeeze)(struct sponge *sponge, uint8_t *output, size_t length) {
    REAL(sponge_squeeze)(sponge, output, length);
    add_holes(sponge, output, length);
}

void WRAPPER(sponge_read_lanes)(const struct sponge *sponge, size_t first, uint8_t *output,
                                size_t count) {
    REAL(sponge_read_lanes)(sponge, first, output, count);
    add_holes(sponge, output, count * KECCAK_LANE_BYTES);
}

/* A as the signer and key generation read it. */
void read_a(uint8_t digits[QRUOV_A_DIGITS], const uint8_t *seed) {
    static struct qruov_reader reader;
    qruov_begin_group(&reader, seed, 0);
    qruov_open_matrix(&reader, 0, QRUOV_A);
    for (size_t i = 0, count = 1; i < QRUOV_A_DIGITS; i += QRUOV_DEGREE) {
        memcpy(digits + i, qruov_read(&reader, &count), QRUOV_DEGREE);
    }
    struct qruov_holes holes = qruov_holes_of(&reader, QRUOV_A);
    for (struct qruov_hole hole; qruov_next_hole(&holes, QRUOV_A, &hole);) {
        size_t element = hole.row * (2 * QRUOV_V - 1 - hole.row) / 2 + hole.column;
        digits[element * QRUOV_DEGREE + hole.digit] = (uint8_t)hole.value;
    }
}

/* 0 if the rank is too low, 1 if there is no solution, and else 2. */
int solve(uint8_t *solution, const uint8_t matrix[QRUOV_OILS][QRUOV_OILS], const uint8_t *right,
          const uint8_t *filler) {
    struct qruov_system system = {0};
    for (size_t i = 0; i < QRUOV_OILS; i++) {
        memcpy(system.rows[i].digits, matrix[i], QRUOV_OILS);
        system.right[i] = right[i];
    }
    return qruov_factor(&system) ? 1 + qruov_solve(solution, &system, filler) : 0;
}
