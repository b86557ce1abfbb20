/* For qruov_times_a and qruov_times_b: the walk through a matrix, in runs that end where a row ends
 * or the elements do. The file that includes this has defined SUM_BYTES and MULTIPLIER_BYTES. */
/* clang-format off */

/* struct qruov_products */
#define PRODUCTS_ROW 0
#define PRODUCTS_COLUMN 4
#define PRODUCTS_G 8
#define PRODUCTS_LINES (PRODUCTS_G + QRUOV_M * SUM_BYTES)
#define LINE_BYTES (SUM_BYTES + MULTIPLIER_BYTES)

/* The words of the frame before these are the kernel's own. */
#define FRAME_PRODUCTS 12
#define FRAME_LEFT 16 /* elements after this run, or less than 0 */
#define WALK_BYTES 20

/* Begins each run with the column's sum in r0, the row's line in r1, and the run's length in r3. It
 * keeps r2. In A, the column's sum is the start of its line. */
.macro begin_walk name, is_a
function \name
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve WALK_BYTES
    str     r0, [sp, #FRAME_PRODUCTS]
    mov     r7, r2
    mov     r2, r1
    .balign 4
.Lrun_\name:
    ldr     r4, [r0, #PRODUCTS_ROW]
    ldr     r5, [r0, #PRODUCTS_COLUMN]
    .if     \is_a
    rsb     r3, r5, #QRUOV_V
    .else
    rsb     r3, r5, #QRUOV_M
    .endif
    subs    r7, r7, r3
    str     r7, [sp, #FRAME_LEFT]
    bge     1f
    add     r3, r7
    adds    r6, r5, r3
    b       2f
1:  adds    r6, r4, #1
    str     r6, [r0, #PRODUCTS_ROW]
    .if     !\is_a
    movs    r6, #0
    .endif
2:  str     r6, [r0, #PRODUCTS_COLUMN]
    addw    r7, r0, #PRODUCTS_LINES
    movs    r6, #LINE_BYTES
    mla     r1, r4, r6, r7
    .if     !\is_a
    add.w   r7, r0, #PRODUCTS_G
    movs    r6, #SUM_BYTES
    .endif
    mla     r0, r5, r6, r7
.endm

.macro end_walk name
    ldr     r0, [sp, #FRAME_PRODUCTS]
    ldr     r7, [sp, #FRAME_LEFT]
    cmp     r7, #0
    bgt.w   .Lrun_\name
    add     sp, #WALK_BYTES
    pop.w   {r4-r11, pc}
end_function \name
.endm
