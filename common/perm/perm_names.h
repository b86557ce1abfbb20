/* Linker names, for C and assembly alike. */
#ifndef SIGM4_PERM_NAMES_H
#define SIGM4_PERM_NAMES_H

#include "perm_config.h"

#ifndef PERM_ENTRY_BYTES
#define PERM_ENTRY_BYTES (PERM_LENGTH <= 255 ? 1 : 2)
#endif

#define perm_sort PERM_NAME(perm_sort)
#define perm_sort_by_counting PERM_NAME(perm_sort_by_counting)
#define perm_from_keys PERM_NAME(perm_from_keys)
#define perm_gather_by_keys PERM_NAME(perm_gather_by_keys)
#define perm_draw_lemire PERM_NAME(perm_draw_lemire)
#define perm_draw_bounded PERM_NAME(perm_draw_bounded)
#define perm_fisher_yates PERM_NAME(perm_fisher_yates)
#define perm_sendrier PERM_NAME(perm_sendrier)
#define perm_natural PERM_NAME(perm_natural)
#define perm_inside_out PERM_NAME(perm_inside_out)
#define perm_apply PERM_NAME(perm_apply)
#define perm_apply_inverse PERM_NAME(perm_apply_inverse)
#define perm_invert PERM_NAME(perm_invert)
#define perm_compose PERM_NAME(perm_compose)
#define perm_compose_chain PERM_NAME(perm_compose_chain)
#define perm_is_valid PERM_NAME(perm_is_valid)
#define perm_put_pairs PERM_NAME(perm_put_pairs)
#define perm_get_pairs PERM_NAME(perm_get_pairs)
#define perm_decode_pairs PERM_NAME(perm_decode_pairs)
#define perm_unpack_pairs PERM_NAME(perm_unpack_pairs)
#define perm_put_rank PERM_NAME(perm_put_rank)
#define perm_get_rank PERM_NAME(perm_get_rank)
#define perm_decode_rank PERM_NAME(perm_decode_rank)
#define perm_put_quasi PERM_NAME(perm_put_quasi)
#define perm_get_quasi PERM_NAME(perm_get_quasi)
#define perm_decode_quasi PERM_NAME(perm_decode_quasi)
#define perm_scan_to_digits PERM_NAME(perm_scan_to_digits)
#define perm_scan_from_digits PERM_NAME(perm_scan_from_digits)
#define perm_scan_swaps PERM_NAME(perm_scan_swaps)
#define perm_scan_look_up PERM_NAME(perm_scan_look_up)

#endif
