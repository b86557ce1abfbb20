/* Applying, composing and inverting. Sorting the words p(k) * 2^16 + x_k brings x_k to place p(k),
 * and the other direction goes through the inverse. A scan looks each place up in a list. */
#include <string.h>

#include "inlining.h"
#include "perm_kernels.h"

#define LIST_BYTES (PERM_LENGTH * sizeof(perm_entry))
#define EACH(k)                                                                                    \
    UNROLLED                                                                                       \
    for (size_t k = 0; k < PERM_LENGTH; k++)

/* out[to] = value, where both are expressions in k. The loads of four steps come before their
 * stores, because on the Cortex-M4 a load after a load is the cheapest. */
#define MOVE_EACH(out, to, value)                                                                  \
    do {                                                                                           \
        _Pragma("GCC unroll 2") for (size_t first = 0; first + 4 <= PERM_LENGTH; first += 4) {     \
            size_t places[4], values[4];                                                           \
            for (size_t i = 0, k = first; i < 4; i++, k++) {                                       \
                places[i] = (to), values[i] = (value);                                             \
            }                                                                                      \
            for (size_t i = 0; i < 4; i++) {                                                       \
                (out)[places[i]] = (uint16_t)values[i];                                            \
            }                                                                                      \
        }                                                                                          \
        for (size_t k = PERM_LENGTH / 4 * 4; k < PERM_LENGTH; k++) {                               \
            (out)[to] = (value);                                                                   \
        }                                                                                          \
    } while (0)

/* out[p(k)] = value, an expression in k that is read for all k before anything is written. */
#define SORT_EACH(out, type, p, value)                                                             \
    do {                                                                                           \
        uint32_t *words = scratch->network.words;                                                  \
        EACH (k) {                                                                                 \
            words[k] = (uint32_t)(p)[k] << 16 | (uint32_t)(value);                                 \
        }                                                                                          \
        perm_sort(words);                                                                          \
        EACH (k) {                                                                                 \
            (out)[k] = (type)words[k];                                                             \
        }                                                                                          \
    } while (0)

#ifndef PERM_SORTING_ONLY

/* NULL stands for the identity. The result is in the scratch's lanes. */
static const perm_entry *look_up(const perm_entry *wanted, const perm_entry *matches,
                                 const perm_entry *values, union perm_scratch *scratch) {
    perm_entry *identity = scratch->scan.matches;
    perm_identity(identity);
    memcpy(scratch->scan.lanes, wanted ? wanted : identity, LIST_BYTES);
    perm_scan_look_up(scratch->scan.lanes, matches ? matches : identity,
                      values ? values : identity);
    return scratch->scan.lanes;
}

/* As much of each halfword at a time as an entry holds. */
static void look_up_halfwords(uint16_t *out, const perm_entry *wanted, const perm_entry *matches,
                              const uint16_t *in, union perm_scratch *scratch) {
    memset(out, 0, PERM_LENGTH * sizeof *out);
    for (unsigned shift = 0; shift < 16; shift += 8 * sizeof(perm_entry)) {
        for (size_t k = 0; k < PERM_LENGTH; k++) {
            scratch->scan.values[k] = (perm_entry)(in[k] >> shift);
        }
        const perm_entry *found = look_up(wanted, matches, scratch->scan.values, scratch);
        for (size_t k = 0; k < PERM_LENGTH; k++) {
            out[k] |= (uint16_t)(found[k] << shift);
        }
    }
}

#define IF_BY_SCAN(statement)                                                                      \
    if (method == PERM_BY_SCAN) {                                                                  \
        statement;                                                                                 \
        return;                                                                                    \
    }
#else
#define IF_BY_SCAN(statement)
#endif

void perm_apply(uint16_t out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                const uint16_t in[PERM_LENGTH], enum perm_method method,
                union perm_scratch *scratch) {
    IF_BY_SCAN(look_up_halfwords(out, NULL, p, in, scratch));
    if (method == PERM_DIRECT) {
        MOVE_EACH(out, p[k], in[k]);
    } else {
        SORT_EACH(out, uint16_t, p, in[k]);
    }
}

void perm_apply_inverse(uint16_t out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                        const uint16_t in[PERM_LENGTH], enum perm_method method,
                        union perm_scratch *scratch) {
    IF_BY_SCAN(look_up_halfwords(out, p, NULL, in, scratch));
    if (method == PERM_DIRECT) {
        MOVE_EACH(out, k, in[p[k]]);
    } else {
        perm_invert(scratch->network.inverse, p, method, scratch);
        perm_apply(out, scratch->network.inverse, in, method, scratch);
    }
}

/* out = x o p^-1, where `out` may be either. */
static NOINLINE void sort_entries(perm_entry *out, const perm_entry *x, const perm_entry *p,
                                  union perm_scratch *scratch) {
    SORT_EACH(out, perm_entry, p, x[k]);
}

NOINLINE void perm_invert(perm_entry out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                          enum perm_method method, union perm_scratch *scratch) {
    IF_BY_SCAN(memcpy(out, look_up(NULL, p, NULL, scratch), LIST_BYTES));
    if (method == PERM_DIRECT) {
        EACH (k) {
            out[p[k]] = (perm_entry)k;
        }
    } else {
        SORT_EACH(out, perm_entry, p, k);
    }
}

/* Callers here count on this: `out` may be `inner`, and only PERM_DIRECT cannot invert in place. */
NOINLINE void perm_compose(perm_entry out[PERM_LENGTH], const perm_entry outer[PERM_LENGTH],
                           const perm_entry inner[PERM_LENGTH], enum perm_method method,
                           union perm_scratch *scratch) {
    IF_BY_SCAN(memcpy(out, look_up(inner, NULL, outer, scratch), LIST_BYTES));
    if (method == PERM_DIRECT) {
        EACH (k) {
            out[k] = outer[inner[k]];
        }
    } else {
        perm_invert(out, inner, method, scratch);
        sort_entries(out, outer, out, scratch);
    }
}

void perm_compose_chain(perm_entry out[PERM_LENGTH], const perm_entry *links, size_t count,
                        enum perm_method method, union perm_scratch *scratch) {
    perm_identity(out);
    while (count-- > 0) {
        const perm_entry *link = links + count * PERM_LENGTH;
        if (method == PERM_BY_SORTING) { /* which builds the product's inverse */
            sort_entries(out, out, link, scratch);
        } else {
            perm_compose(out, link, out, method, scratch);
        }
    }
    if (method == PERM_BY_SORTING) {
        perm_invert(out, out, method, scratch);
    }
}

bool perm_is_valid(const perm_entry p[PERM_LENGTH], union perm_scratch *scratch) {
    perm_entry *seen = scratch->scan.matches;
    memset(seen, 0, LIST_BYTES);
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        if (p[k] >= PERM_LENGTH || seen[p[k]]) {
            return false;
        }
        seen[p[k]] = 1;
    }
    return true;
}
