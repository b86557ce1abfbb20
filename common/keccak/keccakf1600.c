#include "keccakf1600.h"

#include <string.h>

#include "keccak.h"

#define LANE KECCAK_LANE_BYTES

/* The next bytes: all the whole lanes that start there, or else those within one lane. */
static unsigned next_part(unsigned offset, unsigned length) {
    if (offset % LANE == 0 && length >= LANE) {
        return length - length % LANE;
    }
    return length < LANE - offset % LANE ? length : LANE - offset % LANE;
}

void KeccakF1600_StatePermute(uint64_t *state) {
    keccak_permute((struct keccak_state *)state);
}

void KeccakF1600_StateXORBytes(uint64_t *state, const unsigned char *bytes, unsigned offset,
                               unsigned length) {
    for (unsigned done = 0, part; done < length; done += part, offset += part) {
        part = next_part(offset, length - done);
        if (part >= LANE) {
            keccak_xor_lanes((struct keccak_state *)state, offset / LANE, bytes + done,
                             part / LANE);
        } else {
            uint8_t lane[LANE] = {0};
            memcpy(lane + offset % LANE, bytes + done, part);
            keccak_xor_lanes((struct keccak_state *)state, offset / LANE, lane, 1);
        }
    }
}

void KeccakF1600_StateExtractBytes(uint64_t *state, unsigned char *bytes, unsigned offset,
                                   unsigned length) {
    for (unsigned done = 0, part; done < length; done += part, offset += part) {
        part = next_part(offset, length - done);
        if (part >= LANE) {
            keccak_extract_lanes((struct keccak_state *)state, offset / LANE, bytes + done,
                                 part / LANE);
        } else {
            uint8_t lane[LANE];
            keccak_extract_lanes((struct keccak_state *)state, offset / LANE, lane, 1);
            memcpy(bytes + done, lane + offset % LANE, part);
        }
    }
}
