/* Linker names, for C and assembly alike. */
#ifndef SIGM4_KECCAK_NAMES_H
#define SIGM4_KECCAK_NAMES_H

#include "namespace.h"

#define keccak_start SIGM4_NAME(keccak_start)
#define keccak_permute SIGM4_NAME(keccak_permute)
#define keccak_permute_partly SIGM4_NAME(keccak_permute_partly)
#define keccak_xor_lanes SIGM4_NAME(keccak_xor_lanes)
#define keccak_xor_state SIGM4_NAME(keccak_xor_state)
#define keccak_extract_lanes SIGM4_NAME(keccak_extract_lanes)
#define keccak_pending_rotations SIGM4_NAME(keccak_pending_rotations)

#endif
