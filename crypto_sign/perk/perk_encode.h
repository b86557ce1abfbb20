/* The elements in keys and signatures, ten bits each. A write changes only its own fields, so the
 * rounds can come in any order. No value decides a branch or an address. */
#ifndef PERK_ENCODE_H
#define PERK_ENCODE_H

#include "perk_params.h"

#define perk_put_elements PERK_NAME(put_elements)
#define perk_get_elements_at PERK_NAME(get_elements_at)
#define perk_public_key_is_well_formed PERK_NAME(public_key_is_well_formed)

/* The `count` elements from number `first` on, or from a bit on. Getting returns false if one is q
 * or more. */
void perk_put_elements(uint8_t *region, size_t first, const uint16_t *elements, size_t count);
bool perk_get_elements_at(uint16_t *elements, size_t count, const uint8_t *region, size_t bit);

static inline bool perk_get_elements(uint16_t *elements, size_t count, const uint8_t *region,
                                     size_t first) {
    return perk_get_elements_at(elements, count, region, first * PERK_ELEMENT_BITS);
}

bool perk_public_key_is_well_formed(const uint8_t pk[CRYPTO_PUBLICKEYBYTES]);

#endif
