/* The network of perm_network.h, with its loops over p, q and r unrolled by the assembler.
 * Every load and store runs for every input. Only additions are conditional, and on the
 * Cortex-M4 those take one cycle whether or not they take effect. */
#include "perm_names.h"
#include "thumb.h"

#define words r0
#define at r1 /* &words[i] in `pair`, &words[i + p] in `chain` */
#define end r2
#define low r3
#define spare r6

.macro minmax high
    subs    spare, \high, low
    itt     lo
    addlo   low, low, spare
    sublo   \high, \high, spare
.endm

.macro pair p, q
    ldr     low, [at]
    ldr     r4, [at, #4 * \p]
    minmax  r4
    str     r4, [at, #4 * \p]
.endm

/* `low` has met words[i + r], which is in `high`. Its store waits for the next load: after a load
 * it is free, while before one it stalls. */
.macro links p, r, high, next
    .if     \r > 2 * \p
    ldr     \next, [at, #4 * (\r / 2 - \p)]
    str     \high, [at, #4 * (\r - \p)]
    minmax  \next
    links   \p, (\r / 2), \next, \high
    .else
    str     \high, [at, #4 * \p]
    .endif
.endm

/* words[i + p] meets words[i + r] for r = q, q/2, ..., 2p. */
.macro chain p, q
    ldr     low, [at]
    ldr     r4, [at, #4 * (\q - \p)]
    minmax  r4
    links   \p, \q, r4, r5
.endm

/* Runs `body` at words[first], words[first + step], ... below words[limit]. A pair is so short that
 * a long run takes two in each turn, and enters at the second if their number is odd. */
.macro run body, p, q, first, limit, step
    .set    .Lcount, (\limit - \first + \step - 1) / \step
    .if     .Lcount > 0
    addw    at, words, #4 * \first
    addw    end, words, #4 * (\first + .Lcount * \step)
    .if     \q == 0 && .Lcount >= 16
    .if     .Lcount % 2
    b       2f
    .endif
1:  \body   \p, \q
    str     low, [at], #4 * \step
    .else
1:
    .endif
2:  \body   \p, \q
    str     low, [at], #4 * \step
    cmp     at, end
    bne     1b
    .endif
.endm

/* For each i from `from` below `to` that has bit p clear, at words[i + shift]. Those i come in
 * blocks of p, and the fewest runs go along the blocks if they are long, else across them. A chain
 * depends only on chains of its own column, i mod p, so either order will do. */
.macro runs body, p, q, from, to, shift
    .set    .Li, \from
    .rept   PERM_LENGTH
    .if     .Li < \to && (.Li & \p) == 0
    .if     \p <= 4 && .Li < \from + 2 * \p
    run     \body, \p, \q, (.Li + \shift), (\to + \shift), (2 * \p)
    .elseif \p > 4 && (.Li == \from || .Li % \p == 0)
    .set    .Lend, (.Li / \p + 1) * \p
    .if     .Lend > \to
    .set    .Lend, \to
    .endif
    run     \body, \p, \q, (.Li + \shift), (.Lend + \shift), 1
    .endif
    .endif
    .set    .Li, .Li + 1
    .endr
.endm

.macro stage p
    runs    pair, \p, 0, 0, (PERM_LENGTH - \p), 0
    .set    .Ldone, 0
    .irp    q, 128, 64, 32, 16, 8, 4, 2
    .if     \q > \p && \q < PERM_LENGTH
    runs    chain, \p, \q, .Ldone, (PERM_LENGTH - \q), \p
    .set    .Ldone, PERM_LENGTH - \q
    .endif
    .endr
.endm

/* void perm_sort(uint32_t *words) */
function perm_sort
    save    r4, r5, r6, lr
    .irp    p, 128, 64, 32, 16, 8, 4, 2, 1
    stage   \p
    .endr
    pop     {r4-r6, pc}
end_function perm_sort
