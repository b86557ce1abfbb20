#include "randomness.h"

#include <stdbool.h>
#include <string.h>
#include <sys/random.h>

#include "randombytes.h"
#include "sigm4.h"
#include "stacks.h"

#define MOST_ENTROPY_BYTES 256 /* that getentropy gives at once */

static _Thread_local struct {
    int (*source)(uint8_t *output, size_t length);
    const uint8_t *replayed;
    size_t replayed_bytes;
    unsigned long failures;
} randomness;

static int from_the_system(uint8_t *output, size_t length) {
    for (size_t at = 0; at < length; at += MOST_ENTROPY_BYTES) {
        const size_t left = length - at;
        if (getentropy(output + at, left < MOST_ENTROPY_BYTES ? left : MOST_ENTROPY_BYTES) != 0) {
            return -1;
        }
    }
    return 0;
}

struct draw {
    uint8_t *output;
    size_t length;
    int status;
};

static void ask_the_source(void *argument) {
    struct draw *draw = argument;
    draw->status = randomness.source(draw->output, draw->length);
}

static int from_the_caller(uint8_t *output, size_t length) {
    struct draw draw = {output, length, -1};
    sigm4_on_callers_stack(ask_the_source, &draw);
    return draw.status;
}

static int from_the_replay(uint8_t *output, size_t length) {
    if (length > randomness.replayed_bytes) {
        return -1;
    }
    memcpy(output, randomness.replayed, length);
    sigm4_replay(randomness.replayed + length, randomness.replayed_bytes - length);
    return 0;
}

int randombytes(uint8_t *output, size_t length) {
    const int status = randomness.replayed ? from_the_replay(output, length)
                       : randomness.source ? from_the_caller(output, length)
                                           : from_the_system(output, length);
    randomness.failures += status != 0;
    return status == 0 ? 0 : -1;
}

/* For hedge_sign.c. */
bool sigm4_is_hedging(void) {
    return randomness.source == NULL;
}

void sigm4_use_randomness(int (*source)(uint8_t *output, size_t length)) {
    randomness.source = source;
}

void sigm4_replay(const uint8_t *bytes, size_t length) {
    randomness.replayed = bytes;
    randomness.replayed_bytes = length;
}

unsigned long sigm4_randomness_failures(void) {
    return randomness.failures;
}
