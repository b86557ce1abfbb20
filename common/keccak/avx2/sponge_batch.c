#include "sponge_batch.h"

#include <string.h>

size_t sponge_pad(uint8_t *input, size_t length, size_t rate, enum sponge_suffix suffix) {
    size_t blocks = 1;
    while (blocks * rate <= length) {
        blocks++;
    }
    memset(input + length, 0, blocks * rate - length);
    input[length] = (uint8_t)suffix;
    input[blocks * rate - 1] |= 0x80;
    return blocks;
}

void sponge_batch_begin(struct sponge_batch *batch, size_t rate, enum sponge_suffix suffix,
                        size_t input_bytes, size_t output_bytes) {
    for (size_t i = 0; i < SPONGE_BATCH; i++) {
        batch->jobs[i].input = batch->inputs[i];
        batch->jobs[i].blocks = sponge_pad(batch->inputs[i], input_bytes, rate, suffix);
    }
    batch->count = 0;
    batch->riders = NULL;
    batch->rate = rate;
    batch->output_bytes = output_bytes;
}

/* Bytes wait only while the sponge is at the start of a block. */
void sponge_rider_add(struct sponge_rider *rider, const uint8_t *input, size_t length) {
    struct sponge *sponge = rider->sponge;
    if (sponge->position != 0) {
        const size_t lacking = sponge->rate - sponge->position;
        const size_t taken = length < lacking ? length : lacking;
        sponge_absorb(sponge, input, taken);
        input += taken;
        length -= taken;
    }
    memcpy(rider->room + rider->filled, input, length);
    rider->filled += length;
}

void sponge_rider_settle(struct sponge_rider *rider, size_t most) {
    while (rider->filled - rider->done > most) {
        const size_t length = most == 0 ? rider->filled - rider->done : rider->sponge->rate;
        sponge_absorb(rider->sponge, rider->room + rider->done, length);
        rider->done += length;
    }
    rider->filled -= rider->done;
    memmove(rider->room, rider->room + rider->done, rider->filled);
    rider->done = 0;
}
