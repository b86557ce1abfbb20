/* The assembly Keccak against the portable one, at every lane and every alignment. */
#include <string.h>

#include "hal.h"
#include "keccak.h"
#include "randombytes.h"

void twin_keccak_start(struct keccak_state *, const uint64_t *, size_t);
void twin_keccak_permute(struct keccak_state *);
void twin_keccak_xor_lanes(struct keccak_state *, size_t, const uint8_t *, size_t);
void twin_keccak_extract_lanes(const struct keccak_state *, size_t, uint8_t *, size_t);
void twin_keccak_xor_state(struct keccak_state *, size_t, const struct keccak_state *, size_t,
                           size_t);

int main(void) {
    static struct keccak_state tuned, twin;
    static uint8_t input[208], output[208], twin_output[208];
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    for (size_t first = 0; first < KECCAK_LANES; first++) {
        const struct keccak_state tuned_before = tuned, twin_before = twin;
        keccak_start(&tuned, tuned_before.lanes, first);
        twin_keccak_start(&twin, twin_before.lanes, first);
        for (size_t count = 1; first + count <= KECCAK_LANES; count++) {
            size_t offset = (first + count) % 4;
            randombytes(input, sizeof input);
            keccak_xor_lanes(&tuned, first, input + offset, count);
            twin_keccak_xor_lanes(&twin, first, input + offset, count);
            keccak_xor_state(&tuned, first, &tuned_before, KECCAK_LANES - count, count);
            twin_keccak_xor_state(&twin, first, &twin_before, KECCAK_LANES - count, count);
            struct keccak_state partly = tuned;
            keccak_permute_partly(&partly, count);
            keccak_permute(&tuned);
            if (memcmp(&partly, &tuned, count * KECCAK_LANE_BYTES) != 0) {
                hal_send_str("ERROR in a partial permutation");
            }
            twin_keccak_permute(&twin);
            keccak_extract_lanes(&tuned, first, output + offset, count);
            twin_keccak_extract_lanes(&twin, first, twin_output + offset, count);
            hal_send_str(memcmp(output, twin_output, sizeof output) == 0 ? "same" : "ERROR");
        }
    }
    hal_send_str("#");
}
