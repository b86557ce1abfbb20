/* Bytes that grow, and are wiped when they go. */
#include "provider.h"

int append(const struct provider *provider, struct buffer *buffer, const void *bytes,
           size_t length) {
    if (length > SIZE_MAX / 2 - buffer->length) {
        return fail(provider, TOO_LONG);
    }
    const size_t needed = buffer->length + length;
    if (needed > buffer->room) {
        /* Doubling keeps the copying linear. The first piece is often the only one. */
        const size_t room = needed > 2 * buffer->room ? needed : 2 * buffer->room;
        uint8_t *larger = OPENSSL_clear_realloc(buffer->bytes, buffer->length, room);
        if (larger == NULL) {
            return fail(provider, TOO_LONG);
        }
        buffer->bytes = larger;
        buffer->room = room;
    }
    if (length > 0) {
        memcpy(buffer->bytes + buffer->length, bytes, length);
    }
    buffer->length = needed;
    return 1;
}

void discard(struct buffer *buffer) {
    OPENSSL_clear_free(buffer->bytes, buffer->length);
    *buffer = (struct buffer){NULL, 0, 0};
}
