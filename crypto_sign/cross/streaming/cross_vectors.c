/* Packing and unpacking by the kernels. cross_vectors_compact.c does the same in less flash. */
#include "cross_vectors.h"

#if !CROSS_IS_COMPACT

/* Copies packed bits to where the kernels expect them, among zeros. Returns whether the spare bits
 * of their last byte are zeros too. */
static ALWAYS_INLINE bool stage(uint8_t *room, size_t size, size_t first_bit, const uint8_t *packed,
                                size_t bits) {
    const size_t end = (first_bit + bits) / 32 * 4;
    store_le32(room, 0);
    memset(room + end, 0, size - end);
    copy_unaligned(room + first_bit / 8, packed, CROSS_BYTES_FOR(bits));
    return room[(first_bit + bits) / 8] >> bits % 8 == 0;
}

#define ROOM_FOR(bits) ((bits) / 32 * 4 + 8)

void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count) {
    if (count == CROSS_LENGTH) {
        cross_pack_y(packed, (const uint8_t *)values->entries);
    } else {
        cross_pack_s(packed, (const uint8_t *)values->entries);
    }
}

void cross_pack_exponents(uint8_t *committed, const struct cross_exponents *exponents) {
    cross_pack_d(committed + CROSS_S_BYTES / 4 * 4, exponents->entries);
}

bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed) {
    _Alignas(4)
        uint8_t room[ROOM_FOR(CROSS_VALUES_FIRST_BIT + CROSS_USUAL_VALUES * CROSS_VALUE_BITS)];
    uint32_t maps[CROSS_MOST_MAPS];
    const bool is_padded =
        stage(room, sizeof room, CROSS_VALUES_FIRST_BIT, packed, count * CROSS_VALUE_BITS);
    return cross_spread_values((uint8_t *)values->entries, maps, room) == 0 && is_padded;
}

bool cross_unpack_exponents(struct cross_exponents *exponents,
                            const uint8_t packed[CROSS_D_BYTES]) {
    _Alignas(4) uint8_t room[ROOM_FOR(CROSS_SPREAD_EXPONENTS * CROSS_EXPONENT_BITS)];
    uint32_t maps[CROSS_MOST_MAPS];
    const bool is_padded =
        stage(room, sizeof room, 0, packed, CROSS_EXPONENTS * CROSS_EXPONENT_BITS);
    return cross_spread_exponents(exponents->entries, maps, room) == 0 && is_padded;
}

#endif
