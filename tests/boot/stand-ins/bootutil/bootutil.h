#pragma once
#include <stddef.h>
#include <stdint.h>

/* As with hardening against glitches: a stored number is no plain integer, success is not zero, and
 * each FIH_CALL must meet one FIH_RET. */
typedef struct {
    int inverted;
} fih_int;
typedef int fih_ret;
enum {
    FIH_SUCCESS = 71,
    FIH_FAILURE,
    FIH_BOOT_HOOK_REGULAR,
    BOOT_HOOK_REGULAR = 1
};
extern int open_calls;

#define fih_int_encode(number) ((fih_int){~(int)(number)})
#define fih_int_decode(encoded) (~(encoded).inverted)
#define FIH_DECLARE(name, value) fih_ret name = (value)
#define FIH_SET(name, value) name = value
#define FIH_EQ(one, other) ((one) == (other))
#define FIH_CALL(function, result, ...) (open_calls++, (result) = function(__VA_ARGS__))
#define FIH_RET(result) return (open_calls--, (result))

struct boot_swap_state;

#ifdef MCUBOOT_SWAP_USING_OFFSET /* which came with 2.2 */
struct boot_loader_state *boot_get_loader_state(void);
uint32_t boot_get_state_secondary_offset(struct boot_loader_state *, const struct flash_area *);
#endif
