/* A reader that counts what it is asked for, can fail, and gives the same answer only
 * WATCHED_RUNS times. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef WATCHED_RUNS
#define WATCHED_RUNS 1
#endif

struct watched {
    const uint8_t *bytes;
    uint8_t *times_read; /* for each of them */
    size_t length, calls, failing_call, faults;
};

int watched_reader(void *context, size_t offset, uint8_t *out, size_t length);

int watched_reader(void *context, size_t offset, uint8_t *out, size_t length) {
    struct watched *watched = context;
    const bool is_within =
        length > 0 && offset < watched->length && length <= watched->length - offset;
    watched->faults += !is_within || watched->calls > watched->failing_call;
    for (size_t i = 0; is_within && i < length; i++) {
        out[i] = (uint8_t)(watched->bytes[offset + i] +
                           watched->times_read[offset + i]++ / WATCHED_RUNS);
    }
    /* It fails with the right bytes in place, so that only its result can lead to a refusal. */
    return watched->calls++ == watched->failing_call ? 1 : 0;
}
