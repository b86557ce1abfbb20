/* An export as a whole image that needs no library and no set-up.
 * Its entry gives a checksum of a key and a signature, or 0 if the verdicts are wrong. */
#include "api.h"

#define KEPT __attribute__((used, noinline))
typedef volatile uint8_t unmerged_byte;

static void *move(void *to, const void *from, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const size_t at = (uintptr_t)to < (uintptr_t)from ? i : length - 1 - i;
        ((unmerged_byte *)to)[at] = ((const unmerged_byte *)from)[at];
    }
    return to;
}

static void *fill(void *to, int value, size_t length) {
    while (length > 0) {
        ((unmerged_byte *)to)[--length] = (uint8_t)value;
    }
    return to;
}

KEPT int memcmp(const void *a, const void *b, size_t length) {
    int difference = 0;
    for (size_t i = 0; i < length && difference == 0; i++) {
        difference = ((const unmerged_byte *)a)[i] - ((const unmerged_byte *)b)[i];
    }
    return difference;
}

#define MOVING(name)                                                                               \
    KEPT void *name(void *to, const void *from, size_t length) {                                   \
        return move(to, from, length);                                                             \
    }
MOVING(memcpy)
MOVING(memmove)

KEPT void *memset(void *to, int value, size_t length) {
    return fill(to, value, length);
}

/* clang calls them by the names of Arm's run-time ABI. */
#define RUN_TIME(alignment)                                                                        \
    MOVING(__aeabi_memcpy##alignment)                                                              \
    MOVING(__aeabi_memmove##alignment)                                                             \
    KEPT void __aeabi_memset##alignment(void *to, size_t length, int value) {                      \
        fill(to, value, length);                                                                   \
    }                                                                                              \
    KEPT void __aeabi_memclr##alignment(void *to, size_t length) {                                 \
        fill(to, 0, length);                                                                       \
    }
RUN_TIME()
RUN_TIME(4)
RUN_TIME(8)

int randombytes(uint8_t *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        output[i] = (uint8_t)(37 * i + length);
    }
    return 0;
}

static int copy(void *from, size_t offset, uint8_t *out, size_t length) {
    move(out, (uint8_t *)from + offset, length);
    return 0;
}

uint32_t round_trip(uint8_t *memory) {
    uint8_t *pk = memory, *signature = pk + CRYPTO_PUBLICKEYBYTES, *sk = signature + CRYPTO_BYTES;
    crypto_sign_state state;
    size_t length;
    uint32_t sum = 0;
    if (crypto_sign_keypair(pk, sk) != 0 ||
        crypto_sign_signature(signature, &length, pk, 33, sk) != 0 ||
        crypto_sign_verify(signature, length, pk, 32, pk) == 0 ||
        crypto_sign_verify_init_from(&state, copy, signature, length, pk) != 0) {
        return 0;
    }
    crypto_sign_update(&state, pk, 33);
    while (memory < sk) {
        sum = sum * 257 + *memory++;
    }
    return crypto_sign_verify_final(&state) == 0 ? sum : 0;
}
