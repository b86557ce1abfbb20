/* Two entries as one number. For odd n, every other permutation starts in the middle of a field. */
#include "bit_string.h"
#include "multiply.h"
#include "perm.h"

#ifdef PERM_PAIR_BITS

_Static_assert(PERM_PAIR_RADIX >= PERM_LENGTH && PERM_PAIR_BITS <= 16 * sizeof(perm_entry) &&
                   PERM_PAIR_RADIX * PERM_PAIR_RADIX <= 1 << PERM_PAIR_BITS &&
                   ((1 << PERM_PAIR_BITS) - 1) / PERM_PAIR_RADIX <= (perm_entry)-1,
               "a field holds two entries, and any field's halves fit an entry each");

#define FIELDS ((PERM_LENGTH + 1) / 2)

/* Fields are below 2^24 and the reciprocal is too large by less than 1, so the product is off by
 * less than 2^-14 < 1 / RADIX, and the quotient is exact. */
#define RECIPROCAL ((UINT64_C(1) << 38) / PERM_PAIR_RADIX + 1)

static ALWAYS_INLINE void take_pair(perm_entry pair[2], struct bit_reader *reader) {
    uint32_t field = bits_take(reader, PERM_PAIR_BITS),
             high = (uint32_t)(wrapped_product(field, RECIPROCAL) >> 38);
    pair[0] = (perm_entry)(field - high * PERM_PAIR_RADIX);
    pair[1] = (perm_entry)high;
}

/* 1 if the first field starts with the neighbour's entry. Else, for odd n, the last ends with one.
 */
static size_t lead(size_t index) {
    return index * PERM_LENGTH % 2;
}

void perm_put_pairs(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                    union perm_scratch *scratch) {
    perm_entry *entries = scratch->scan.lanes;
    if (PERM_LENGTH % 2) {
        size_t shared = lead(index) ? 0 : FIELDS - 1;
        struct bit_reader reader =
            bits_open(list, PERM_PAIRS_FIRST_BIT(index) + shared * PERM_PAIR_BITS, PERM_PAIR_BITS);
        take_pair(entries + 2 * shared, &reader);
    }
    copy_unaligned((uint8_t *)(entries + lead(index)), (const uint8_t *)p, PERM_LENGTH * sizeof *p);
    struct bit_writer writer = bits_begin(list, PERM_PAIRS_FIRST_BIT(index));
    for (size_t i = 0; i < FIELDS; i++) {
        bits_put(&writer, entries[2 * i] + PERM_PAIR_RADIX * (uint32_t)entries[2 * i + 1],
                 PERM_PAIR_BITS);
    }
    bits_end(&writer);
}

static void unpack(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index,
                   union perm_scratch *scratch) {
    perm_entry *entries = scratch->scan.lanes;
    struct bit_reader reader =
        bits_open(code, PERM_PAIRS_FIRST_BIT(index) % 8, FIELDS * PERM_PAIR_BITS);
    for (size_t i = 0; i < FIELDS; i++) {
        take_pair(entries + 2 * i, &reader);
    }
    copy_unaligned((uint8_t *)p, (const uint8_t *)(entries + lead(index)), PERM_LENGTH * sizeof *p);
}

void perm_unpack_pairs(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index,
                       union perm_scratch *scratch) {
    unpack(p, list + PERM_PAIRS_FIRST_BIT(index) / 8, index, scratch);
}

bool perm_decode_pairs(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                       union perm_scratch *scratch) {
    unpack(p, code, index, scratch);
    bool ends_in_zeros =
        index + 1 < count ||
        ((!lead(count) || scratch->scan.lanes[2 * FIELDS - 1] == 0) &&
         bits_padding_is_zero(code, PERM_PAIRS_FIRST_BIT(index) % 8 + FIELDS * PERM_PAIR_BITS));
    return ends_in_zeros && perm_is_valid(p, scratch);
}

bool perm_get_pairs(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                    union perm_scratch *scratch) {
    return perm_decode_pairs(p, list + PERM_PAIRS_FIRST_BIT(index) / 8, index, count, scratch);
}

#endif
