/* Under valgrind: every call of the permutation library that claims to use no secret as an address.
 * With an argument, also one that does. */
#include <string.h>

#include "declassify.h"
#include "perm.h"

static struct {
    _Alignas(4) uint8_t keys[PERM_KEY_BYTES * PERM_LENGTH];
    perm_entry random[PERM_LENGTH], falling[PERM_LENGTH], rising[PERM_LENGTH];
    uint16_t vector[PERM_LENGTH];
    uint32_t words[PERM_PADDED_WORDS];
} in;
static perm_entry p[2][PERM_LENGTH], out[PERM_LENGTH];
static uint16_t moved[PERM_LENGTH];
static uint8_t pairs[(PERM_PAIRS_LIST_BITS(2) + 7) / 8], ranks[PERM_RANK_LIST_BITS(2) / 8],
    quasi[(PERM_QUASI_LIST_BITS(2) + 7) / 8];
static union perm_scratch scratch;

static void make_secrets(void) {
    for (size_t i = 0; i < sizeof in; i++) {
        ((uint8_t *)&in)[i] = (uint8_t)(i * i * 2654435761u >> 24);
    }
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        in.falling[k] %= PERM_LENGTH - k;
        in.rising[k] %= k + 1;
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED(&in, sizeof in);
}

static void algebra(enum perm_method method) {
    perm_apply(moved, p[0], in.vector, method, &scratch);
    perm_apply_inverse(moved, p[0], in.vector, method, &scratch);
    perm_invert(out, p[0], method, &scratch);
    perm_compose(out, p[0], p[1], method, &scratch);
    perm_compose_chain(out, (const perm_entry *)p, 2, method, &scratch);
    perm_inside_out(out, in.rising, method, &scratch);
    (void)perm_from_keys(out, in.keys, method, &scratch);
}

int main(int count, char **arguments) {
    make_secrets();
    perm_sort(in.words);
#if PERM_KEY_BYTES == 2
    (void)perm_gather_by_keys(moved, in.keys, in.vector, &scratch);
#endif
    for (enum perm_bounds bounds = PERM_FALLING; bounds <= PERM_RISING; bounds++) {
        (void)perm_draw_lemire(out, 0, bounds, in.keys);
        (void)perm_draw_bounded(out, 0, bounds, in.random);
        (void)perm_draw_bounded(out, 1, bounds, in.random);
    }
    perm_sendrier(p[0], in.falling, &scratch);
    perm_natural(p[1], in.falling, &scratch);
    algebra(PERM_BY_SORTING);
    algebra(PERM_BY_SCAN);
    for (size_t index = 0; index < 2; index++) {
        perm_put_pairs(pairs, index, p[index], &scratch);
        perm_unpack_pairs(out, pairs, index, &scratch);
        perm_put_rank(ranks, index, p[index], &scratch);
        (void)perm_get_rank(out, ranks, index, 2, &scratch);
        perm_put_quasi(quasi, index, p[index], &scratch);
        (void)perm_get_quasi(out, quasi, index, 2, &scratch);
    }
    if (count > 1 && strcmp(arguments[1], "direct") == 0) {
        perm_fisher_yates(out, in.falling);
    }
}
