/* Many independent sponges, side by side in vector registers. Lengths of output are multiples of 8.
 */
#ifndef SIGM4_SPONGE_BATCH_H
#define SIGM4_SPONGE_BATCH_H

#include "sponge.h"

#ifndef sponge_run_jobs /* a library builds it for two widths, and chooses */
#define sponge_run_jobs SIGM4_NAME(sponge_run_jobs)
#endif
#define sponge_pad SIGM4_NAME(sponge_pad)
#define sponge_long_hash_add SIGM4_NAME(sponge_long_hash_add)
#define sponge_long_hash_catch_up SIGM4_NAME(sponge_long_hash_catch_up)
#define sponge_batch_begin SIGM4_NAME(sponge_batch_begin)

struct sponge_job {
    const uint8_t *input; /* whole blocks, padding included */
    size_t blocks;
    uint8_t *output;
};

/* A hash of many blocks, each of which needs the one before. It cannot be done side by side with
 * itself, so its input waits, and is absorbed in one way of the vector while jobs run in the
 * others. */
struct sponge_long_hash {
    struct sponge *sponge;
    uint8_t *room;       /* where the bytes wait */
    size_t done, filled; /* of those */
};

#define SPONGE_LONG_HASHES 2
#define SPONGE_LONG_HASH_BACKLOG (4 * SHAKE128_RATE) /* bytes that are worth leaving to wait */

/* In the place of sponge_absorb. The bytes must fit behind those that are waiting. */
void sponge_long_hash_add(struct sponge_long_hash *hash, const uint8_t *input, size_t length);

/* Absorbs on its own until at most `most` bytes wait, and moves those to the start of the room.
 * `most` is 0, after which the sponge is up to date, or else at least a block. */
void sponge_long_hash_catch_up(struct sponge_long_hash *hash, size_t most);

/* `rate` is that of SHAKE or of SHA-3. `long_hashes` is NULL, or there are SPONGE_LONG_HASHES, the
 * one with the most to absorb first. */
void sponge_run_jobs(const struct sponge_job *jobs, size_t count, size_t rate, size_t output_bytes,
                     struct sponge_long_hash *long_hashes);

/* Fills up the last block behind the input, and returns the number of blocks. */
size_t sponge_pad(uint8_t *input, size_t length, size_t rate, enum sponge_suffix suffix);

/* A queue of short inputs that have one length. It holds the last ones, so wipe it after secrets.
 */
#define SPONGE_BATCH 8
#define SPONGE_BATCH_INPUT_BYTES 288 /* with the padding */

struct sponge_batch {
    _Alignas(32) uint8_t inputs[SPONGE_BATCH][SPONGE_BATCH_INPUT_BYTES];
    struct sponge_job jobs[SPONGE_BATCH];
    size_t count, rate, output_bytes;
    struct sponge_long_hash *long_hashes; /* NULL, unless it is set after beginning */
};

void sponge_batch_begin(struct sponge_batch *batch, size_t rate, enum sponge_suffix suffix,
                        size_t input_bytes, size_t output_bytes);

/* After this, every output is there. More may then be added. */
static inline void sponge_batch_flush(struct sponge_batch *batch) {
    sponge_run_jobs(batch->jobs, batch->count, batch->rate, batch->output_bytes,
                    batch->long_hashes);
    batch->count = 0;
}

/* Returns where the input is to be written. */
static inline uint8_t *sponge_batch_add(struct sponge_batch *batch, uint8_t *output) {
    if (batch->count == SPONGE_BATCH) {
        sponge_batch_flush(batch);
    }
    batch->jobs[batch->count].output = output;
    return batch->inputs[batch->count++];
}

#endif
