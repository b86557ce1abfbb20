/* Keccak-f[1600] (FIPS 202). keccak_portable.c and the files in m4/ each implement all of this. */
#ifndef SIGM4_KECCAK_H
#define SIGM4_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#include "keccak_names.h"

#define KECCAK_LANES 25
#define KECCAK_LANE_BYTES 8

/* At -Oz, clang makes repeated calls through a register. With -fPIC, it would load that from a
 * table that needs relocating, unless the function is declared between these two. */
#if defined(__clang__) && defined(__arm__)
#define BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define END_HIDDEN _Pragma("GCC visibility pop")
#else
#define BEGIN_HIDDEN
#define END_HIDDEN
#endif

/* How a lane's bits are arranged is the implementation's choice, but zero is always zero, and the
 * XOR of two forms of one lane is the form of their XOR. */
struct keccak_state {
    uint64_t lanes[KECCAK_LANES];
};

BEGIN_HIDDEN

/* Sets the first `count` lanes, which are in that form already, and clears the rest. */
void keccak_start(struct keccak_state *state, const uint64_t *lanes, size_t count);

void keccak_permute(struct keccak_state *state);

/* For a state's last permutation: only the first `count` lanes come out right. That is faster for
 * up to ten, and more so for up to five. */
void keccak_permute_partly(struct keccak_state *state, size_t count);

/* Both work on `count` >= 1 lanes from lane `first` on. `bytes` may have any alignment. */
void keccak_xor_lanes(struct keccak_state *state, size_t first, const uint8_t *bytes, size_t count);
void keccak_extract_lanes(const struct keccak_state *state, size_t first, uint8_t *bytes,
                          size_t count);

/* As extracting lanes of `other` and XORing them in, but without making bytes of them. */
void keccak_xor_state(struct keccak_state *state, size_t first, const struct keccak_state *other,
                      size_t other_first, size_t count);

END_HIDDEN

#endif
