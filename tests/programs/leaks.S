/* Routines with one fault each, and two with none. r0 points to secret words, and r1 to public ones.
 */
#include "thumb.h"

.macro routine name, body:vararg
function \name
    ldm     r0, {r2, r3}
    .irp    line, \body
    \line
    .endr
    bx      lr
end_function \name
.endm

routine minmax_by_selection, "cmp r2, r3", "ittt hi", "movhi r12, r2", "movhi r2, r3", "movhi r3, r12", "stm r0, {r2, r3}"
routine overwritten, "ldr r2, [r1]", "cbz r2, 1f", "udiv r2, r2, r2", "1:"
routine minmax_by_stores, "cmp r2, r3", "itt hi", "strhi r3, [r0]", "strhi r2, [r0, #4]"
routine branches, "cmp r2, r3", "bhi 1f", "nop", "1:"
routine branches_through_memory, "strb r2, [r1, #1]", "ldr r3, [r1]", "cbz r3, 1f", "nop", "1:"
routine branches_through_the_fpu, "vmov s3, r2", "vmov r1, s3", "cbz r1, 1f", "nop", "1:"
routine branches_through_carry, "lsrs r2, #1", "mov r1, #0", "adc r1, r1, #0", "cbz r1, 1f", "nop", "1:"
routine branches_through_ge, "usub8 r2, r2, r3", "sel r1, r0, r1", "cbz r1, 1f", "nop", "1:"
routine branches_through_selection, "movs r1, #0", "cmp r2, r3", "it hi", "movhi r1, #1", "cbz r1, 1f", "nop", "1:"
routine divides, "udiv r0, r1, r2"
routine indexes_a_table, "and r2, r2, #3", "ldrb r0, [r1, r2]"
routine indexes_the_stack, "and r2, r2, #3", "ldrb r0, [sp, r2]"
routine spoils_r4, "movs r4, #0"
routine spoils_s16, "vmov s16, r1"
routine keeps_below_the_stack, "str r1, [sp, #-4]"
