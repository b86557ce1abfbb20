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
    batch->long_hashes = NULL;
    batch->rate = rate;
    batch->output_bytes = output_bytes;
}

/* Bytes wait only while the sponge is at the start of a block. */
void sponge_long_hash_add(struct sponge_long_hash *hash, const uint8_t *input, size_t length) {
    struct sponge *sponge = hash->sponge;
    if (sponge->position != 0) {
        const size_t lacking = sponge->rate - sponge->position;
        const size_t taken = length < lacking ? length : lacking;
        sponge_absorb(sponge, input, taken);
        input += taken;
        length -= taken;
    }
    memcpy(hash->room + hash->filled, input, length);
    hash->filled += length;
}

void sponge_long_hash_catch_up(struct sponge_long_hash *hash, size_t most) {
    while (hash->filled - hash->done > most) {
        const size_t length = most == 0 ? hash->filled - hash->done : hash->sponge->rate;
        sponge_absorb(hash->sponge, hash->room + hash->done, length);
        hash->done += length;
    }
    hash->filled -= hash->done;
    memmove(hash->room, hash->room + hash->done, hash->filled);
    hash->done = 0;
}
