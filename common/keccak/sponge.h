/* The Keccak sponge: init, absorb any number of times, finish, squeeze any number of times.
 * No block is permuted before a byte of it is needed. Buffers may have any alignment. */
#ifndef SIGM4_SPONGE_H
#define SIGM4_SPONGE_H

#include "keccak.h"

#define sponge_init SIGM4_NAME(sponge_init)
#define sponge_absorb SIGM4_NAME(sponge_absorb)
#define sponge_finish SIGM4_NAME(sponge_finish)
#define sponge_prepare SIGM4_NAME(sponge_prepare)
#define sponge_prepare_prefix SIGM4_NAME(sponge_prepare_prefix)
#define sponge_absorb_whole SIGM4_NAME(sponge_absorb_whole)
#define sponge_absorb_around SIGM4_NAME(sponge_absorb_around)
#define sponge_digest SIGM4_NAME(sponge_digest)
#define sponge_absorb_digest SIGM4_NAME(sponge_absorb_digest)
#define sponge_next_block SIGM4_NAME(sponge_next_block)
#define sponge_read_lanes SIGM4_NAME(sponge_read_lanes)
#define sponge_squeeze SIGM4_NAME(sponge_squeeze)
#define sponge_squeeze_padded SIGM4_NAME(sponge_squeeze_padded)

/* Bytes of a block: the state, less twice the number of bits in the function's name. */
#define SPONGE_RATE(bits) (KECCAK_LANES * KECCAK_LANE_BYTES - 2 * (bits) / 8)
#define SHAKE128_RATE SPONGE_RATE(128)
#define SHAKE256_RATE SPONGE_RATE(256)
#define SHA3_256_RATE SPONGE_RATE(256)
#define SHA3_384_RATE SPONGE_RATE(384)
#define SHA3_512_RATE SPONGE_RATE(512)

/* A function's domain bits, with the first bit of the padding. */
enum sponge_suffix {
    SPONGE_CSHAKE = 0x04,
    SPONGE_SHA3 = 0x06,
    SPONGE_SHAKE = 0x1F
};

struct sponge {
    struct keccak_state state;
    uint32_t rate;     /* bytes, a multiple of 8 */
    uint32_t position; /* within the block */
};

BEGIN_HIDDEN

void sponge_init(struct sponge *sponge, size_t rate);
void sponge_absorb(struct sponge *sponge, const uint8_t *input, size_t length);
void sponge_finish(struct sponge *sponge, enum sponge_suffix suffix);
void sponge_squeeze(struct sponge *sponge, uint8_t *output, size_t length);

/* The same, but faster: it may also write SPONGE_PADDING_BYTES of junk behind the output. */
#define SPONGE_PADDING_BYTES KECCAK_LANE_BYTES
void sponge_squeeze_padded(struct sponge *sponge, uint8_t *output, size_t length);

/* In the place of the first and only squeeze, and faster: for whole lanes of one block. */
void sponge_digest(struct sponge *sponge, uint8_t *output, size_t length);

/* Absorbs that digest of `other`. All that was absorbed before must be whole lanes. */
void sponge_absorb_digest(struct sponge *sponge, struct sponge *other, size_t length);

/* In the place of squeezing, for a caller that reads only some lanes of each block. Only the first
 * `lanes` of the next block can be read, and unless those are all, no block may follow. */
void sponge_next_block(struct sponge *sponge, size_t lanes);
void sponge_read_lanes(const struct sponge *sponge, size_t first, uint8_t *output, size_t count);

/* For many short inputs: what they have in common, already in the form that the state has. */
struct sponge_params {
    uint64_t closing; /* the block's last lane, with the last bit of the padding */
    uint16_t rate, suffix;
};

void sponge_prepare(struct sponge_params *params, struct sponge *scratch, size_t rate,
                    enum sponge_suffix suffix);

/* Gives the form of whole lanes that inputs start with. They must not fill a block. */
void sponge_prepare_prefix(uint64_t *prefix, struct sponge *scratch, const uint8_t *bytes,
                           size_t lanes);

/* Init, absorb and finish in one, for the prefix, if any, and then `input`. The padding is written
 * behind the input, which must have SPONGE_PADDING_BYTES to spare. */
void sponge_absorb_whole(struct sponge *sponge, const struct sponge_params *params,
                         const uint64_t *prefix, size_t prefix_lanes, uint8_t *input,
                         size_t length);

/* Likewise, for a prefix that was prepared with zeros in its first `head_lanes`. They become
 * `head`, and the input ends with the two bytes of `tail`, low byte first. */
void sponge_absorb_around(struct sponge *sponge, const uint64_t *prefix, const uint8_t *head,
                          uint16_t tail, const struct sponge_params *params, size_t prefix_lanes,
                          size_t head_lanes);

END_HIDDEN

/* Drops the unread part of the block that is being squeezed. */
static inline void sponge_skip_to_block(struct sponge *sponge) {
    sponge->position = sponge->rate;
}

#endif
