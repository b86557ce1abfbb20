/* Optimal ranking. The rank has the Lehmer code as its digits, the first the highest, and digit k
 * has radix n - k. It is held in limbs of 16 bits, which take as many digits at a time as fit one.
 */
#include "multiply.h"
#include "perm_kernels.h"
#include "unaligned.h"

#ifdef PERM_RANK_BYTES

#define LIMBS ((PERM_RANK_BYTES + 1) / 2)
#define LIST_BYTES (PERM_LENGTH * sizeof(perm_entry))

static uint32_t radix_of(size_t k) {
    return (uint32_t)(PERM_LENGTH - k);
}

void perm_put_rank(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                   union perm_scratch *scratch) {
    perm_entry *digits = scratch->scan.lanes;
    uint16_t *limbs = scratch->scan.limbs;
    memcpy(digits, p, LIST_BYTES);
    perm_scan_to_digits(digits);
    memset(limbs, 0, LIMBS * sizeof *limbs);
    for (size_t k = 0, used = 0; k < PERM_LENGTH;) {
        uint32_t carry = 0, factor = 1;
        for (; k < PERM_LENGTH && factor * radix_of(k) < 0x10000; k++) {
            carry = carry * radix_of(k) + digits[k];
            factor *= radix_of(k);
        }
        used += used < LIMBS;
        for (size_t i = 0; i < used; i++) {
            carry += limbs[i] * factor;
            limbs[i] = (uint16_t)carry;
            carry >>= 16;
        }
    }
    unmerged_byte *rank = list + index * PERM_RANK_BYTES;
    for (size_t i = 0; i < PERM_RANK_BYTES; i++) {
        rank[i] = (uint8_t)(limbs[i / 2] >> i % 2 * 8);
    }
}

/* Leaves the remainder in *part, for a public divisor from 2 to 2^16. The reciprocal is too large
 * by less than 1, so the quotient is at first too large by at most 1. */
static ALWAYS_INLINE uint32_t divide(uint32_t *part, uint32_t divisor, uint32_t reciprocal) {
    uint32_t quotient = high_product(*part, reciprocal);
    uint32_t rest = *part - quotient * divisor, too_large = rest >> 31;
    *part = rest + too_large * divisor;
    return quotient - too_large;
}

static uint32_t reciprocal_of(uint32_t divisor) {
    return UINT32_MAX / divisor + 1;
}

bool perm_decode_rank(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                      union perm_scratch *scratch) {
    (void)index, (void)count; /* there is no padding */
    perm_entry *digits = scratch->scan.lanes;
    uint16_t *limbs = scratch->scan.limbs;
    const unmerged_byte *rank = code;
    for (size_t i = 0; i < LIMBS; i++) {
        limbs[i] =
            (uint16_t)(rank[2 * i] | (2 * i + 1 < PERM_RANK_BYTES ? rank[2 * i + 1] << 8 : 0));
    }
    digits[PERM_LENGTH - 1] = 0;
    for (size_t end = PERM_LENGTH - 1; end > 0;) {
        size_t start = end;
        uint32_t divisor = 1, rest = 0;
        while (start > 0 && divisor * radix_of(start - 1) < 0x10000) {
            divisor *= radix_of(--start);
        }
        const uint32_t reciprocal = reciprocal_of(divisor);
        /* What is left of a valid rank has `end` digits, none larger than an entry. */
        size_t used = (end * sizeof(perm_entry) + 1) / 2;
        for (size_t i = used < LIMBS ? used : LIMBS; i-- > 0;) {
            rest = rest << 16 | limbs[i];
            limbs[i] = (uint16_t)divide(&rest, divisor, reciprocal);
        }
        for (; end > start; end--) {
            uint32_t higher = divide(&rest, radix_of(end - 1), reciprocal_of(radix_of(end - 1)));
            digits[end - 1] = (perm_entry)rest;
            rest = higher;
        }
    }
    uint32_t left_over = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        left_over |= limbs[i];
    }
    perm_scan_from_digits(digits);
    memcpy(p, digits, LIST_BYTES);
    return left_over == 0;
}

bool perm_get_rank(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                   union perm_scratch *scratch) {
    return perm_decode_rank(p, list + PERM_RANK_FIRST_BIT(index) / 8, index, count, scratch);
}

#endif
