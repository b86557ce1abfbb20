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
    batch->rate = rate;
    batch->output_bytes = output_bytes;
}
