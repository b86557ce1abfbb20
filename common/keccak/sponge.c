#include "sponge.h"

#include "hash_timer.h"
#include "unaligned.h"

#define LANE KECCAK_LANE_BYTES

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void clear(struct sponge *sponge, size_t rate) {
    keccak_start(&sponge->state, NULL, 0);
    sponge->rate = (uint32_t)rate;
    sponge->position = 0;
}

/* Fewer bytes than a lane, for which a call of memcpy would be slower. */
static void copy_part(unmerged_byte *to, const uint8_t *from, size_t length) {
    for (size_t i = 0; i < length; i++) {
        to[i] = from[i];
    }
}

static void xor_byte(struct sponge *sponge, size_t position, uint8_t byte) {
    _Alignas(4) uint8_t lane[LANE] = {0};
    lane[position % LANE] = byte;
    keccak_xor_lanes(&sponge->state, position / LANE, lane, 1);
}

static void close_block(struct sponge *sponge) {
    xor_byte(sponge, sponge->rate - 1, 0x80);
    sponge->position = sponge->rate;
}

void sponge_init(struct sponge *sponge, size_t rate) {
    HASH_TIMER_START;
    clear(sponge, rate);
    HASH_TIMER_STOP;
}

void sponge_absorb(struct sponge *sponge, const uint8_t *input, size_t length) {
    HASH_TIMER_START;
    size_t position = sponge->position;
    while (length > 0) {
        size_t offset = position % LANE, taken;
        if (offset == 0 && length >= LANE) {
            taken = smaller(length, sponge->rate - position) / LANE * LANE;
            keccak_xor_lanes(&sponge->state, position / LANE, input, taken / LANE);
        } else {
            _Alignas(4) uint8_t lane[LANE] = {0};
            taken = smaller(length, LANE - offset);
            copy_part(lane + offset, input, taken);
            keccak_xor_lanes(&sponge->state, position / LANE, lane, 1);
        }
        input += taken;
        length -= taken;
        position += taken;
        if (position == sponge->rate) {
            keccak_permute(&sponge->state);
            position = 0;
        }
    }
    sponge->position = (uint32_t)position;
    HASH_TIMER_STOP;
}

void sponge_finish(struct sponge *sponge, enum sponge_suffix suffix) {
    HASH_TIMER_START;
    xor_byte(sponge, sponge->position, (uint8_t)suffix);
    close_block(sponge);
    HASH_TIMER_STOP;
}

void sponge_prepare(struct sponge_params *params, struct sponge *scratch, size_t rate,
                    enum sponge_suffix suffix) {
    clear(scratch, rate);
    close_block(scratch);
    *params = (struct sponge_params){scratch->state.lanes[rate / LANE - 1], (uint16_t)rate, suffix};
}

void sponge_prepare_prefix(uint64_t *prefix, struct sponge *scratch, const uint8_t *bytes,
                           size_t lanes) {
    clear(scratch, 0);
    keccak_xor_lanes(&scratch->state, 0, bytes, lanes);
    memcpy(prefix, scratch->state.lanes, lanes * LANE);
}

void sponge_absorb_whole(struct sponge *sponge, const struct sponge_params *params,
                         const uint64_t *prefix, size_t prefix_lanes, uint8_t *input,
                         size_t length) {
    HASH_TIMER_START;
    uint8_t *last_word = input + length / 4 * 4;
    uint32_t lowest_free_bit = UINT32_C(1) << length % 4 * 8;
    store_le64(last_word,
               (load_le32(last_word) & (lowest_free_bit - 1)) | lowest_free_bit * params->suffix);
    size_t block = params->rate / LANE, first = prefix_lanes, lanes = length / LANE + 1;
    sponge->position = sponge->rate = params->rate;
    keccak_start(&sponge->state, prefix, prefix_lanes);
    while (first + lanes > block) {
        keccak_xor_lanes(&sponge->state, first, input, block - first);
        keccak_permute(&sponge->state);
        input += (block - first) * LANE;
        lanes -= block - first;
        first = 0;
    }
    sponge->state.lanes[block - 1] ^= params->closing;
    keccak_xor_lanes(&sponge->state, first, input, lanes);
    HASH_TIMER_STOP;
}

void sponge_absorb_around(struct sponge *sponge, const uint64_t *prefix, const uint8_t *head,
                          uint16_t tail, const struct sponge_params *params, size_t prefix_lanes,
                          size_t head_lanes) {
    HASH_TIMER_START;
    _Alignas(4) uint8_t last[LANE];
    store_le64(last, tail | (uint32_t)params->suffix << 16);
    keccak_start(&sponge->state, prefix, prefix_lanes);
    sponge->position = sponge->rate = params->rate;
    sponge->state.lanes[params->rate / LANE - 1] ^= params->closing;
    keccak_xor_lanes(&sponge->state, prefix_lanes, last, 1);
    keccak_xor_lanes(&sponge->state, 0, head, head_lanes);
    HASH_TIMER_STOP;
}

void sponge_digest(struct sponge *sponge, uint8_t *output, size_t length) {
    HASH_TIMER_START;
    keccak_permute_partly(&sponge->state, length / LANE);
    keccak_extract_lanes(&sponge->state, 0, output, length / LANE);
    HASH_TIMER_STOP;
}

void sponge_absorb_digest(struct sponge *sponge, struct sponge *other, size_t length) {
    HASH_TIMER_START;
    const size_t lanes = length / LANE, first = sponge->position / LANE;
    const size_t room = sponge->rate / LANE - first;
    keccak_permute_partly(&other->state, lanes);
    keccak_xor_state(&sponge->state, first, &other->state, 0, smaller(lanes, room));
    sponge->position += (uint32_t)length;
    if (lanes >= room) {
        keccak_permute(&sponge->state);
        sponge->position -= sponge->rate;
        if (lanes > room) {
            keccak_xor_state(&sponge->state, 0, &other->state, room, lanes - room);
        }
    }
    HASH_TIMER_STOP;
}

void sponge_next_block(struct sponge *sponge, size_t lanes) {
    HASH_TIMER_START;
    keccak_permute_partly(&sponge->state, lanes);
    HASH_TIMER_STOP;
}

void sponge_read_lanes(const struct sponge *sponge, size_t first, uint8_t *output, size_t count) {
    HASH_TIMER_START;
    keccak_extract_lanes(&sponge->state, first, output, count);
    HASH_TIMER_STOP;
}

void sponge_squeeze(struct sponge *sponge, uint8_t *output, size_t length) {
    HASH_TIMER_START;
    size_t position = sponge->position;
    while (length > 0) {
        if (position == sponge->rate) {
            keccak_permute(&sponge->state);
            position = 0;
        }
        size_t offset = position % LANE, copied;
        if (offset == 0 && length >= LANE) {
            copied = smaller(length, sponge->rate - position) / LANE * LANE;
            keccak_extract_lanes(&sponge->state, position / LANE, output, copied / LANE);
        } else {
            _Alignas(4) uint8_t lane[LANE];
            copied = smaller(length, LANE - offset);
            keccak_extract_lanes(&sponge->state, position / LANE, lane, 1);
            copy_part(output, lane + offset, copied);
        }
        output += copied;
        length -= copied;
        position += copied;
    }
    sponge->position = (uint32_t)position;
    HASH_TIMER_STOP;
}

void sponge_squeeze_padded(struct sponge *sponge, uint8_t *output, size_t length) {
    size_t spare = -(sponge->position + length) % LANE;
    sponge_squeeze(sponge, output, length + spare);
    sponge->position -= (uint32_t)spare;
}
