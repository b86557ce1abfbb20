/* The reduction that ends a syndrome. Entries go side by side, so that their loads pipeline. */
#include "cross_kernels.h"
#include "thumb.h"

#define v r0
#define sums r1
#define s r2
#define factor r3
#define reciprocal r11 /* as in cross_reduce */
#define p r12
#define end lr

#if CROSS_VALUE_BITS > 8
#define SIZE 2
#define load_value ldrh.w
#define store_value strh.w
#else
#define SIZE 1
#define load_value ldrb.w
#define store_value strb.w
#endif

/* The last entry's result waits in r10, for the next loads: after those a store is free. */
.macro store_waiting
    .if     .Lentry > 0
    store_value r10, [v, #SIZE * (.Lentry - 1)]
    .endif
.endm

.macro load index, sum, value, other, plus
    ldr.w   \sum, [sums, #4 * (.Lentry + \index)]
    load_value \value, [v, #SIZE * (CROSS_DIMENSION + .Lentry + \index)]
    .if     \plus
    load_value \other, [s, #SIZE * (.Lentry + \index)]
    .endif
.endm

.macro reduce result, sum, value, other, plus
    .if     \plus
    mla     \sum, \other, factor, \sum
    .endif
    add.w   \sum, \sum, \value
    smmul   \value, \sum, reciprocal
    mls     \result, \value, p, \sum
.endm

.macro entries count, plus
    .set    .Lentry, 0
    .rept   \count / 2
    load    0, r4, r5, r6, \plus
    load    1, r7, r8, r9, \plus
    store_waiting
    reduce  r4, r4, r5, r6, \plus
    store_value r4, [v, #SIZE * .Lentry]
    reduce  r10, r7, r8, r9, \plus
    .set    .Lentry, .Lentry + 2
    .endr
    .if     \count % 2
    load    0, r4, r5, r6, \plus
    store_waiting
    reduce  r10, r4, r5, r6, \plus
    .set    .Lentry, .Lentry + 1
    .endif
    store_waiting
.endm

/* void name(void *v, const uint32_t *sums, const void *s, uint32_t factor) */
.macro end_syndrome name, plus
function \name
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    movw    p, #CROSS_P
    movw    reciprocal, #(0xFFFFFFFF / CROSS_P + 1) % 0x10000
    movt    reciprocal, #(0xFFFFFFFF / CROSS_P + 1) / 0x10000
    add.w   end, v, #SIZE * (.Lredundancy - .Lredundancy % 8)
1:  entries 8, \plus
    add.w   v, v, #SIZE * 8
    add.w   sums, sums, #4 * 8
    .if     \plus
    add.w   s, s, #SIZE * 8
    .endif
    cmp.w   v, end
    bne.w   1b
    entries (.Lredundancy % 8), \plus
    pop.w   {r4-r11, pc}
end_function \name
.endm

    .set    .Lredundancy, CROSS_REDUNDANCY
end_syndrome cross_end_syndrome, 0
end_syndrome cross_end_syndrome_plus, 1
