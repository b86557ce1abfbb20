/* Products of NTTs, coefficient by coefficient. */
#include "mldsa_kernels.h"
#include "thumb.h"

#define product r0
#define low r3
#define modulus r8
#define minus_inverse r12
#define end lr

.macro load_constants
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
    movw    minus_inverse, #MLDSA_MINUS_Q_INVERSE & 0xFFFF
    movt    minus_inverse, #MLDSA_MINUS_Q_INVERSE >> 16
.endm

/* Montgomery's reduction of `high` and `low`, into the first. It clears the second. */
.macro reduce high, scratch
    mul     \scratch, low, minus_inverse
    smlal   low, \high, \scratch, modulus
.endm

.macro load_two_pairs first, second
    ldr.w   \second, [r1, #4]
    ldr.w   r7, [r2, #4]
    ldr.w   \first, [r1], #8
    ldr.w   r6, [r2], #8
.endm

.macro multiply_two first, second
    smull   low, \first, \first, r6
    reduce  \first, r6
    smull   low, \second, \second, r7
    reduce  \second, r7
.endm

.macro store_two first, second
    str.w   \second, [product, #4]
    str.w   \first, [product], #8
.endm

/* void mldsa_multiply(int32_t *product, const int32_t *a, const int32_t *b, size_t count) */
function mldsa_multiply
    save    r4, r5, r6, r7, r8, r9, r10, lr
    load_constants
    add.w   end, product, r3, lsl #2
1:
#ifdef __OPTIMIZE_SIZE__
    load_two_pairs r4, r5
#else
    load_two_pairs r9, r10
    multiply_two r9, r10
    load_two_pairs r4, r5
    store_two r9, r10
#endif
    multiply_two r4, r5
    store_two r4, r5
    cmp     product, end
    bne     1b
    pop.w   {r4-r10, pc}
end_function mldsa_multiply

#if defined(CRYPTO_SIGN_PREPARED) && !MLDSA_KEEPS
/* void mldsa_add_product(int32_t *sums, const int32_t *a, const int32_t *b, size_t count) */
function mldsa_add_product
    save    r4, r5, r6, r7, r8, r9, r10, lr
    load_constants
    add.w   end, product, r3, lsl #2
    mov.w   low, #0
1:  load_two_pairs r4, r5
    ldr.w   r9, [product]
    ldr.w   r10, [product, #4]
    smlal   low, r9, r4, r6
    reduce  r9, r6
    smlal   low, r10, r5, r7
    reduce  r10, r7
    store_two r9, r10
    cmp     product, end
    bne     1b
    pop.w   {r4-r10, pc}
end_function mldsa_add_product
#endif

#if MLDSA_KEEPS
#define entries r1
#define factors r2
#define high r9
#define far_entries r10 /* An offset reaches only five columns, so these are at the sixth. */
#define far_factors r11

.macro load_column column, entry, factor, from_entries=entries, from_factors=factors
    .if     \column >= 5
    load_column (\column-5), \entry, \factor, far_entries, far_factors
    .elseif \column == 0
    ldr.w   \entry, [\from_entries], #4
    ldr.w   \factor, [\from_factors], #4
    .else
    ldr.w   \entry, [\from_entries, #4 * MLDSA_N * \column - 4]
    ldr.w   \factor, [\from_factors, #4 * MLDSA_N * \column - 4]
    .endif
.endm

/* The first two columns are loaded ahead, which makes the store free. At the end that reads the
 * first words of the next two. */
.macro multiply_row columns
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    add.w   far_entries, entries, #4 * MLDSA_N * 5
    add.w   far_factors, factors, #4 * MLDSA_N * 5
    add.w   end, product, #4 * MLDSA_N
    load_constants
    load_column 0, r4, r5
    load_column 1, r6, r7
1:  smull   low, high, r4, r5
    smlal   low, high, r6, r7
    .irp    column, 2, 4, 6
    .if     \column + 1 < \columns
    load_column \column, r4, r5
    load_column (\column+1), r6, r7
    smlal   low, high, r4, r5
    smlal   low, high, r6, r7
    .elseif \column < \columns
    load_column \column, r4, r5
    smlal   low, high, r4, r5
    .endif
    .endr
    reduce  high, r4
    load_column 0, r4, r5
    load_column 1, r6, r7
    str.w   high, [product], #4
    cmp     product, end
    bne     1b
    pop.w   {r4-r11, pc}
.endm

/* void mldsa_multiply_row(int32_t *product, const int32_t *entries, const int32_t *factors) */
function mldsa_multiply_row
    multiply_row MLDSA_COLUMNS
end_function mldsa_multiply_row

#ifdef CRYPTO_SIGN_PREPARED
function mldsa_multiply_longer_row
    multiply_row (MLDSA_COLUMNS+1)
end_function mldsa_multiply_longer_row
#endif
#endif
