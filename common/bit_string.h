/* Fields of 1 to 32 bits in a string of bytes, lowest bit first. Only the bytes that hold the
 * fields are touched, and no field's value decides a branch or an address. */
#ifndef SIGM4_BIT_STRING_H
#define SIGM4_BIT_STRING_H

#include "unaligned.h"

#define BYTES_FOR_BITS(bits) (((bits) + 7) / 8)

struct bit_reader {
    const uint8_t *next, *end;
    uint64_t bits;
    unsigned count; /* of those */
};

/* For `length` >= 1 bits from number `first` on. */
static inline struct bit_reader bits_open(const uint8_t *string, size_t first, size_t length) {
    const uint8_t *start = string + first / 8;
    return (struct bit_reader){start + 1, string + BYTES_FOR_BITS(first + length),
                               *start >> first % 8, 8 - first % 8};
}

static ALWAYS_INLINE uint32_t bits_take(struct bit_reader *reader, unsigned width) {
    if (reader->count < width && reader->end - reader->next >= 4) {
        reader->bits |= (uint64_t)load_unaligned_le32(reader->next) << reader->count;
        reader->next += 4;
        reader->count += 32;
    }
    for (; reader->count < width; reader->count += 8) {
        reader->bits |= (uint64_t)*reader->next++ << reader->count;
    }
    uint32_t field = (uint32_t)reader->bits & UINT32_MAX >> (32 - width);
    reader->bits >>= width;
    reader->count -= width;
    return field;
}

/* The bits before the first field and behind the last one stay as they are. */
struct bit_writer {
    uint8_t *next;
    uint64_t bits;
    unsigned count;
};

static inline struct bit_writer bits_begin(uint8_t *string, size_t first) {
    uint8_t *start = string + first / 8;
    return (struct bit_writer){start, *start & ((1u << first % 8) - 1), first % 8};
}

static ALWAYS_INLINE void bits_put(struct bit_writer *writer, uint32_t field, unsigned width) {
    writer->bits |= (uint64_t)field << writer->count;
    writer->count += width;
    if (writer->count >= 32) {
        store_unaligned_le32(writer->next, (uint32_t)writer->bits);
        writer->next += 4;
        writer->bits >>= 32;
        writer->count -= 32;
    }
}

static inline void bits_end(struct bit_writer *writer) {
    unmerged_byte *next = writer->next;
    uint32_t bits = (uint32_t)writer->bits;
    for (; writer->count >= 8; writer->count -= 8, bits >>= 8) {
        *next++ = (uint8_t)bits;
    }
    if (writer->count > 0) {
        *next = (uint8_t)(*next >> writer->count << writer->count | bits);
    }
}

/* Whether the last byte of a string of that length is filled up with zeros. */
static inline bool bits_padding_is_zero(const uint8_t *string, size_t length) {
    return length % 8 == 0 || string[length / 8] >> length % 8 == 0;
}

#endif
