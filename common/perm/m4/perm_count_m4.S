/* The counting sort of perm_count_portable.c. Keys are addresses, but decide nothing else.
 *
 * A store is cheapest straight after a load, so each pass holds one back for the next key. The
 * first such store has nothing to write, and goes where it does no harm. The two placing passes
 * run from the last key to the first, and fill each bucket from its end. */
#include "perm_names.h"
#include "thumb.h"

#define p r0
#define keys r1
#define tables r2
#define groups r11
#define HIGH 256 /* offsets in the tables: the counts of low bytes come first */
#define BY_LOW 512
#define GROUP 12

/* Runs `body` once for each key, and moves `pointer` by `stride` for each in the loop. The body
 * knows its number .Lk within a group, and near the end how many keys are .Lleft after it. */
.macro for_keys body, pointer, stride
    .set    .Lgroups, (PERM_LENGTH - 2) / GROUP
    .if     .Lgroups
    mov.w   groups, #.Lgroups
    .set    .Lleft, GROUP
    .set    .Lk, 0
    .balign 4
1:  .rept   GROUP
    \body
    .set    .Lk, .Lk + 1
    .endr
    subs.w  groups, groups, #1
    add.w   \pointer, \pointer, #\stride * GROUP
    bne.w   1b
    .endif
    .set    .Lk, 0
    .rept   PERM_LENGTH - .Lgroups * GROUP
    .set    .Lleft, PERM_LENGTH - .Lgroups * GROUP - 1 - .Lk
    \body
    .set    .Lk, .Lk + 1
    .endr
.endm

.macro if_left count, instruction:vararg
    .if     .Lleft >= \count
    \instruction
    .endif
.endm

/* r3 holds two keys, from r12. r8 points at the count of this key's low byte, and r9 at that of the
 * last key's high byte, whose new value is in r5. */
.macro count
    ldrb.w  r4, [r8]
    strb.w  r5, [r9, #HIGH]
    uxtab   r9, tables, r3, ror #8 + 16 * (.Lk % 2)
    add.w   r4, r4, #1
    ldrb.w  r5, [r9, #HIGH]
    .if     .Lk % 2 && .Lleft == 1
    ldrh.w  r3, [r12, #2 * .Lk + 2]
    .elseif .Lk % 2 && .Lleft > 1
    ldr.w   r3, [r12, #2 * .Lk + 2]
    .endif
    strb.w  r4, [r8]
    uxtab   r8, tables, r3, ror #16 - 16 * (.Lk % 2)
    add.w   r5, r5, #1
.endm

/* Turns 256 counts at r12 into the sums up to and with each. Times 0x01010101, which is in p, the
 * string of counts has in each byte the sum of the last four; adding the word of sums before
 * completes it. No byte carries, because all the counts add up to n < 256. */
.macro sum_counts
    movs    r3, #0
    mov.w   lr, #0
    mov.w   r10, #4
    .balign 4
1:  .set    .Lk, 0
    .rept   16
    ldr.w   r4, [r12, #4 * .Lk]
    .if     .Lk
    str.w   r3, [r12, #4 * .Lk - 4]
    .endif
    umaal   r3, lr, r4, p
    .set    .Lk, .Lk + 1
    .endr
    str.w   r3, [r12, #60]
    add.w   r12, r12, #64
    subs.w  r10, r10, #1
    bne.w   1b
.endm

/* r4 points at the key's bucket, and r10 is the number of the key that took `last_place` in the
 * list at lr. r3 holds two keys, from below r12. */
.macro place_low place, last_place
    .set    .Lnext_is_odd, (PERM_LENGTH - .Lk) % 2
    if_left 0, ldrb.w \place, [r4]
    .if     .Lnext_is_odd
    if_left 1, ldr   r3, [r12, #-2 * .Lk - 4]
    .endif
    strb.w  r10, [lr, \last_place]
    sub.w   \place, \place, #1
    if_left 0, strb.w \place, [r4]
    uxtab   r4, tables, r3, ror #16 * .Lnext_is_odd
    sub.w   r10, r10, #1
.endm

.macro by_low_byte
    .if     .Lk % 2
    place_low r7, r6
    .else
    place_low r6, r7
    .endif
.endm

/* The same by high bytes, into p. lr walks down the list, and `keys` is one byte up. */
.macro place_high last_number, next_number, place, last_place
    if_left 1, ldrb.w r3, [keys, \next_number, lsl #1]
    if_left 0, ldrb.w \place, [r4, #HIGH]
    strb.w  \last_number, [p, \last_place]
    sub.w   \place, \place, #1
    if_left 2, ldrb   \last_number, [lr, #-.Lk - 2]
    if_left 0, strb.w \place, [r4, #HIGH]
    add.w   r4, tables, r3
.endm

.macro with_numbers places:vararg
    .if     .Lk % 3 == 0
    place_high r8, r10, \places
    .elseif .Lk % 3 == 1
    place_high r9, r8, \places
    .else
    place_high r10, r9, \places
    .endif
.endm

.macro by_high_byte
    .if     .Lk % 2
    with_numbers r7, r6
    .else
    with_numbers r6, r7
    .endif
.endm

/* Four keys at a time. r2 stays negative while each is above the one before, which is in r7. */
.macro compare
    .if     .Lk % 4 == 0
    ldrb.w  r4, [p, #.Lk]
    if_left 1, ldrb.w r5, [p, #.Lk + 1]
    if_left 2, ldrb.w r6, [p, #.Lk + 2]
    if_left 3, ldrb.w r8, [p, #.Lk + 3]
    ldrh.w  r4, [keys, r4, lsl #1]
    if_left 1, ldrh.w r5, [keys, r5, lsl #1]
    if_left 2, ldrh.w r6, [keys, r6, lsl #1]
    sub.w   r3, r7, r4
    if_left 3, ldrh.w r7, [keys, r8, lsl #1]
    ands    r2, r3
    if_left 1, subs r4, r5
    if_left 1, ands r2, r4
    if_left 2, subs r5, r6
    if_left 2, ands r2, r5
    if_left 3, sub.w r6, r6, r7
    if_left 3, ands r2, r6
    .endif
.endm

/* bool perm_sort_by_counting(uint8_t *p, const uint8_t *keys, union perm_scratch *scratch) */
function perm_sort_by_counting
    save    r0, r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov     r12, tables
    .irp    zero, r3, r4, r5, r6, r7, r8, r9, r10
    mov     \zero, #0
    .endr
    .rept   16
    stm     r12!, {r3-r10}
    .endr

    ldr     r3, [keys]
    mov     r12, keys
    uxtab   r8, tables, r3
    add.w   r9, tables, #BY_LOW - HIGH
    for_keys count, r12, 2
    strb.w  r5, [r9, #HIGH]

    mov     r12, tables
    mov     p, #0x01010101
    sum_counts
    sum_counts

    mov     lr, r12
    addw    r12, keys, #2 * PERM_LENGTH - 2
    .if     PERM_LENGTH % 2
    ldrh    r3, [r12]
    .else
    ldr     r3, [r12, #-2]
    .endif
    uxtab   r4, tables, r3, ror #16 - 16 * (PERM_LENGTH % 2)
    movs    r7, #0
    mov.w   r10, #PERM_LENGTH
    for_keys by_low_byte, r12, -2
    .set    .Lleft, -1
    by_low_byte /* just the store that is held back */

    add.w   lr, lr, #PERM_LENGTH - 1
    adds    keys, #1
    ldrb.w  r9, [lr]
    ldrb    r10, [lr, #-1]
    ldr     p, [sp]
    ldrb.w  r3, [keys, r9, lsl #1]
    add.w   r4, tables, r3
    movs    r7, #0
    for_keys by_high_byte, lr, -1
    .set    .Lleft, -1
    by_high_byte /* just the store that is held back */
    subs    keys, #1

    mov     r2, #-1
    mov     r7, #-1
    for_keys compare, p, 1
    lsrs    r0, r2, #31
    pop.w   {r1, r4-r11, pc}
end_function perm_sort_by_counting
