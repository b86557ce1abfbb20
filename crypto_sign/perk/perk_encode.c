#include "perk_encode.h"

#include "opaque.h"

#define WIDTH PERK_ELEMENT_BITS

void perk_put_elements(uint8_t *region, size_t first, const uint16_t *elements, size_t count) {
    struct bit_writer writer = bits_begin(region, first * WIDTH);
    for (size_t k = 0; k < count; k++) {
        bits_put(&writer, elements[k], WIDTH);
    }
    bits_end(&writer);
}

bool perk_get_elements_at(uint16_t *elements, size_t count, const uint8_t *region, size_t bit) {
    struct bit_reader reader = bits_open(region, bit, count * WIDTH);
    uint32_t excess = 0;
    for (size_t k = 0; k < count; k++) {
        uint32_t element = bits_take(&reader, WIDTH);
        excess |= PERK_Q - 1 - element;
        elements[k] = (uint16_t)element;
    }
    return top_bit(excess) == 0;
}

bool perk_public_key_is_well_formed(const uint8_t pk[CRYPTO_PUBLICKEYBYTES]) {
    const uint8_t *syndromes = pk + PERK_SEED_BYTES;
    uint16_t y[PERK_ROWS];
    for (size_t j = 0; j < PERK_SYNDROMES; j++) {
        if (!perk_get_elements(y, PERK_ROWS, syndromes, j * PERK_ROWS)) {
            return false;
        }
    }
    return bits_padding_is_zero(syndromes, PERK_SYNDROMES_BITS);
}
