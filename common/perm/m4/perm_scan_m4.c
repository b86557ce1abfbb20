/* The scans on four bytes or two halfwords a register. Choices are made by SEL, from the GE flags,
 * which the compiler does not follow: so each is one statement with the subtraction before it. */
#include "bytes.h"
#include "inlining.h"
#include "perm_kernels.h"

typedef uint32_t vector;
#define WIDTH (4 / PERM_ENTRY_BYTES)
#define OVER_LANES ROLLED
#define TILE 4

#if PERM_ENTRY_BYTES == 1
#define PACKED "8"
#define ONES 0x01010101u
#else
#define PACKED "16"
#define ONES 0x00010001u
#endif

#define load(entries) load_le32((const uint8_t *)(entries))
#define store(entries, x) store_le32((uint8_t *)(entries), x)
#define ordered(x) (x)
#define silence(x, last) ((x) | UINT32_MAX >> (32 - 8 * PERM_ENTRY_BYTES * ((last) + 1)))

/* Only a lane of padding can carry or borrow here, and only into more padding. */
#define add(x, y) ((x) + (y))
#define subtract(x, y) ((x) - (y))

static ALWAYS_INLINE vector splat(perm_entry entry) {
    vector all; /* by one MUL, not the shifts that the compiler would make of it */
    __asm__("mul %0, %1, %2" : "=r"(all) : "r"(entry), "r"(ONES));
    return all;
}

static ALWAYS_INLINE vector count_above(vector count, vector x, vector y) {
    vector raised, unused;
    __asm__("uadd" PACKED " %1, %0, %5\n\t"
            "usub" PACKED " %2, %4, %3\n\t"
            "sel %0, %0, %1"
            : "+r"(count), "=&r"(raised), "=&r"(unused)
            : "r"(x), "r"(y), "r"(ONES));
    return count;
}

static ALWAYS_INLINE vector choose_equal(vector x, vector y, vector a, vector b) {
    vector difference = x ^ y;
    __asm__("usub" PACKED " %1, %1, %3\n\t"
            "sel %0, %0, %2"
            : "+r"(b), "+&r"(difference)
            : "r"(a), "r"(ONES));
    return b;
}

#include "perm_scan.h"
