#include "bits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint64_t digest_of(uint64_t seed, const uint8_t *bytes, size_t count) {
    uint64_t digest = mixed(seed + count + 1), word;
    for (; count >= sizeof word; bytes += sizeof word, count -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = mixed(digest ^ word) + 1;
    }
    while (count-- > 0) {
        digest = mixed(digest ^ *bytes++) + 1;
    }
    return digest;
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("0 0 0 ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(2);
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (memory == NULL) {
        give_up("the host is out of memory");
    }
    return memory;
}
