#include "keccak.h"

#define PLANE_LANES 5

/* generate.py explains the tag that this adds to the address. The assembly removes it again. */
void keccak_permute_partly(struct keccak_state *state, size_t count) {
    const uintptr_t tag = (uintptr_t)(count <= PLANE_LANES) + (count <= 2 * PLANE_LANES);
    keccak_permute((struct keccak_state *)((uintptr_t)state + tag));
}
