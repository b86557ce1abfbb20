/* Integers in byte strings of any alignment, low byte first, and the wiping of secrets. */
#ifndef SIGM4_BYTES_H
#define SIGM4_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* With -ffreestanding, a plain memcpy of one word would stay a call. */
#ifdef __GNUC__
#define COPY_WORD(to, from) __builtin_memcpy(to, from, 4)
#else
#define COPY_WORD(to, from) memcpy(to, from, 4)
#endif

/* Compilers fold this to a constant. */
static inline bool is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

static inline uint16_t load_le16(const uint8_t bytes[2]) {
    return (uint16_t)(bytes[0] | (uint32_t)bytes[1] << 8);
}

static inline uint32_t load_le32(const uint8_t bytes[4]) {
    uint32_t value;
    COPY_WORD(&value, bytes);
    return is_little_endian() ? value : load_le16(bytes) | (uint32_t)load_le16(bytes + 2) << 16;
}

static inline uint64_t load_le64(const uint8_t bytes[8]) {
    return load_le32(bytes) | (uint64_t)load_le32(bytes + 4) << 32;
}

static inline void store_le16(uint8_t bytes[2], uint16_t value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static inline void store_le32(uint8_t bytes[4], uint32_t value) {
    if (is_little_endian()) {
        COPY_WORD(bytes, &value);
    } else {
        store_le16(bytes, (uint16_t)value);
        store_le16(bytes + 2, (uint16_t)(value >> 16));
    }
}

static inline void store_le64(uint8_t bytes[8], uint64_t value) {
    store_le32(bytes, (uint32_t)value);
    store_le32(bytes + 4, (uint32_t)(value >> 32));
}

/* Zeroes memory even if nothing reads it again. */
static inline void wipe(void *secret, size_t length) {
#ifdef __GNUC__
    memset(secret, 0, length);
    __asm__ volatile("" : : "r"(secret) : "memory");
#else
    for (size_t i = 0; i < length; i++) {
        ((volatile uint8_t *)secret)[i] = 0;
    }
#endif
}

#endif
