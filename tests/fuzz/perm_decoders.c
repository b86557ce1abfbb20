/* An input is a list of one code. What a decoder accepts is a permutation, and has that very code.
 */
#include <stdlib.h>
#include <string.h>

#include "perm.h"

static void try(bool (*get)(perm_entry *, const uint8_t *, size_t, size_t, union perm_scratch *),
                void (*put)(uint8_t *, size_t, const perm_entry *, union perm_scratch *),
                size_t bits, const uint8_t *input, size_t size) {
    static union perm_scratch scratch;
    const size_t bytes = (bits + 7) / 8;
    uint8_t *list = calloc(bytes, 1), *again = calloc(bytes, 1);
    perm_entry p[PERM_LENGTH];
    perm_identity(p);
    put(list, 0, p, &scratch); /* so that a short input is close to a valid code */
    for (size_t i = 0; i < bytes && i < size; i++) {
        list[i] ^= input[i];
    }
    if (get(p, list, 0, 1, &scratch)) {
        put(again, 0, p, &scratch);
        if (!perm_is_valid(p, &scratch) || memcmp(list, again, bytes) != 0) {
            abort();
        }
    }
    free(list);
    free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    try(perm_get_pairs, perm_put_pairs, PERM_PAIRS_LIST_BITS(1), input, size);
    try(perm_get_rank, perm_put_rank, PERM_RANK_LIST_BITS(1), input, size);
    try(perm_get_quasi, perm_put_quasi, PERM_QUASI_LIST_BITS(1), input, size);
    return 0;
}
