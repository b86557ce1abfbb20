/* Link with --wrap=sigm4_keccak_permute and --wrap=sigm4_keccak_permute_partly. */
#include "keccak.h"

void __real_sigm4_keccak_permute(struct keccak_state *);
void __real_sigm4_keccak_permute_partly(struct keccak_state *, size_t);

int permutations;

void __wrap_sigm4_keccak_permute(struct keccak_state *state) {
    permutations++;
    __real_sigm4_keccak_permute(state);
}

void __wrap_sigm4_keccak_permute_partly(struct keccak_state *state, size_t count) {
    permutations++;
    __real_sigm4_keccak_permute_partly(state, count);
}
