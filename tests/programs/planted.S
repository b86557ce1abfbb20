/* Checks with planted weaknesses. Each is given r0 = 5, and must not come to `boot`. A label marks
 * each instruction at which a test expects a finding. */
    .syntax unified
    .thumb
    .fpu fpv4-sp-d16

.macro routine name
    .balign 16, 0xDE
    .fill 8, 1, 0xDE /* undefined, for a skip that leaves the routine before */
    .global \name
    .type \name, %function
\name:
.endm

routine once
    cmp r0, #7
once_branch:
    bne 1f
    b boot
1:  bx lr

routine twice
    cmp r0, #7
twice_branch:
    bne 1f
    cmp r0, #7
    bne 1f
    b boot
1:  bx lr

/* Without the IT both run. If only the first is skipped, the second keeps its condition. */
routine in_it_block
    movs r1, #0
    cmp r0, #5
it_itself:
    ite ne
    addne r1, #1
it_second:
    addeq r1, #2
    cmp r1, #2
    bne boot
    bx lr

/* The load is not executed, so a fault in its register does nothing. */
routine failed_condition
    cmp r0, #5
    it ne
    ldrne r0, [r0]
    cmp r0, #5
    bne boot
    bx lr

routine one_bit
bit_move:
    mov r1, r0
    cmp r1, #5 + 64
    beq boot
    bx lr

routine zero_or_ones
word_move:
    vmov s3, r0
word_back:
    vmov r1, s3
    adds r1, #1
    cmp r1, #1
    bls boot
    bx lr

routine written_back
    mov r1, sp
base_load:
    ldr r2, [r1], #4
    cmp r1, #0
    beq boot
    bx lr

routine link_register
    mov r3, lr
link_call:
    bl 1f
    bx r3
1:  cmp lr, #0
    beq boot
    bx lr

/* Only the addition of turn 77 of 200 matters. */
routine one_turn
    movs r1, #0
    movs r2, #0
1:  adds r1, #1
    mov r3, r2
turn_add:
    adds r2, #1
    subs r3, r2, r3
    eor r12, r1, #77
    orrs r3, r12
    beq boot
    cmp r1, #200
    blo 1b
    bx lr

routine resting
rest_jump:
    b .
    b boot

/* Without the store, the wait is for a PLL that is off, and for two registers in turn. */
routine waiting
    ldr r1, =0x40023800
    ldr r2, [r1]
    orr r2, #1 << 24
wait_store:
    str r2, [r1]
1:  ldr r3, [r1, #0x400]
    ldr r2, [r1]
    lsls r2, #6
    bpl 1b
    bx lr
    .ltorg

routine boot
    udf #0
