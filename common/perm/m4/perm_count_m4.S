/* The counting sort of perm_count_portable.c. Keys are addresses, but decide nothing else.
 *
 * A key has two bytes, and its *number* k is its index. Five passes sort the numbers by their keys:
 *
 *     count           low[low byte of key k]++ and high[high byte of key k]++
 *     sum_counts      each count becomes the end of its bucket
 *     by_low_byte     for k from n - 1 down:             by_low[--low[low byte of key k]] = k
 *     by_high_byte    for k in by_low, from its end:     p[--high[high byte of key k]] = k
 *     compare         is each key, in the order of p, above the one before?
 *
 * Both placing passes go backwards and fill each bucket from its end, which keeps them stable.
 *
 * A store is cheapest straight after a load, and a load waits for an address that was only just
 * computed. So the step for one key also finds the bucket of the next, and makes a store that the
 * last one held back. The first such store has nothing to write, and goes to a byte that is written
 * again later. Registers take turns in these roles, so that nothing is moved. */
#include "perm_names.h"
#include "thumb.h"

#ifndef PERM_SHUFFLING_ONLY

#define p r0
#define keys r1
#define tables r2
#define groups r11
#define HIGH 256 /* offsets in the tables: the counts of low bytes come first */
#define BY_LOW 512
#define GROUP 12 /* keys to a turn of a loop; the steps repeat after 2, 3 or 4 keys */

/* Runs `body` once for each key, and moves `pointer` by `stride` for each in the loop. The body
 * knows its number .Lk within a group, and near the end how many keys are .Lleft after it.
 * A body may look two keys ahead, so at least the last two are outside the loop. */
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

/* Leaves out what would read past the last key. With .Lleft at -1, only a held store remains. */
.macro if_left count, instruction:vararg
    .if     .Lleft >= \count
    \instruction
    .endif
.endm

/* r3 holds two keys, from r12. r8 points at the count of this key's low byte, and r9 at that of the
 * last key's high byte, whose new value is in r5. */
.macro count
    ldrb.w  r4, [r8]
    strb.w  r5, [r9, #HIGH] /* before the next load, in case both keys have this high byte */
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
 * completes it. UMAAL does both: r3 is that word, and lr what the last product reaches into this
 * one. No byte carries, because all the counts add up to n < 256. Leaves r12 at the next table. */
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

/* One key takes the last free place of its bucket, and the key before it is written to the place
 * that it took.
 *
 *     r4            points at the end of this key's bucket, in `low`
 *     r10           the number of the key before, which took `last_place` in by_low, at lr
 *     r3            two keys, from below r12 */
.macro place_low place, last_place
    .set    .Lnext_is_odd, (PERM_LENGTH - .Lk) % 2
    if_left 0, ldrb.w \place, [r4]
    .if     .Lnext_is_odd
    if_left 1, ldr   r3, [r12, #-2 * .Lk - 4]       /* the next key, and the one after */
    .endif
    strb.w  r10, [lr, \last_place]                  /* the store that was held back */
    sub.w   \place, \place, #1
    if_left 0, strb.w \place, [r4]                  /* the bucket now ends here */
    uxtab   r4, tables, r3, ror #16 * .Lnext_is_odd /* the next key's bucket */
    sub.w   r10, r10, #1
.endm

/* r6 and r7 take turns as this key's place and the last one's. */
.macro by_low_byte
    .if     .Lk % 2
    place_low r7, r6
    .else
    place_low r6, r7
    .endif
.endm

/* The same by high bytes, into p. Here a key is found through its number, which is one more load,
 * so three numbers are under way: the last key's, this one's and the next one's.
 *
 *     r4            points HIGH below the end of this key's bucket, in `high`
 *     lr            walks down by_low
 *     keys          is one byte up, at the high bytes */
.macro place_high last_number, next_number, place, last_place
    if_left 1, ldrb.w r3, [keys, \next_number, lsl #1] /* the next key's high byte */
    if_left 0, ldrb.w \place, [r4, #HIGH]
    strb.w  \last_number, [p, \last_place]             /* the store that was held back */
    sub.w   \place, \place, #1
    if_left 2, ldrb   \last_number, [lr, #-.Lk - 2]    /* now the number after the next */
    if_left 0, strb.w \place, [r4, #HIGH]              /* the bucket now ends here */
    add.w   r4, tables, r3                             /* the next key's bucket */
.endm

/* r8, r9 and r10 take turns as the three numbers. The one that is not named is this key's. */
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
    mov     r12, tables /* both tables of counts start as zeros */
    .irp    zero, r3, r4, r5, r6, r7, r8, r9, r10
    mov     \zero, #0
    .endr
    .rept   16
    stm     r12!, {r3-r10}
    .endr

    ldr     r3, [keys]
    mov     r12, keys
    uxtab   r8, tables, r3
    add.w   r9, tables, #BY_LOW - HIGH /* the first store goes to by_low[0] */
    for_keys count, r12, 2
    strb.w  r5, [r9, #HIGH] /* the store that is held back */

    mov     r12, tables
    mov     p, #0x01010101
    sum_counts /* low */
    sum_counts /* high */

    mov     lr, r12 /* by_low */
    addw    r12, keys, #2 * PERM_LENGTH - 2
    .if     PERM_LENGTH % 2
    ldrh    r3, [r12]
    .else
    ldr     r3, [r12, #-2]
    .endif
    uxtab   r4, tables, r3, ror #16 - 16 * (PERM_LENGTH % 2)
    movs    r7, #0 /* the first store goes to by_low[0] */
    mov.w   r10, #PERM_LENGTH
    for_keys by_low_byte, r12, -2
    .set    .Lleft, -1
    by_low_byte /* just the store that is held back */

    add.w   lr, lr, #PERM_LENGTH - 1
    adds    keys, #1
    ldrb.w  r9, [lr]
    ldrb    r10, [lr, #-1]
    ldr     p, [sp] /* as it was pushed */
    ldrb.w  r3, [keys, r9, lsl #1]
    add.w   r4, tables, r3
    movs    r7, #0 /* the first store goes to p[0] */
    for_keys by_high_byte, lr, -1
    .set    .Lleft, -1
    by_high_byte /* just the store that is held back */
    subs    keys, #1

    mov     r2, #-1
    mov     r7, #-1 /* below every key */
    for_keys compare, p, 1
    lsrs    r0, r2, #31 /* true if no key is repeated */
    pop.w   {r1, r4-r11, pc} /* r1 takes the pushed p */
end_function perm_sort_by_counting

#endif
