/* The assembly uses every register, and puts back those that a function must. That is not enough
 * where one is reserved, as by -ffixed-r9, -msingle-pic-base or -frwpi: an interrupt handler would
 * find another value there. No macro tells of that, but the compiler cannot meet these constraints.
 */
#ifndef SIGM4_FREE_REGISTERS_H
#define SIGM4_FREE_REGISTERS_H

#include "api.h"
#include "inlining.h"

static ALWAYS_INLINE void require_free_registers(void) {
#if defined(SCHEME_HAS_ASSEMBLY) && defined(__thumb2__) && !defined(SIGM4_MAY_BORROW_REGISTERS)
    uint32_t a, b, c, d, e;
    /* clang-format off */
    __asm__ volatile("@ m4 needs r8 to r11: use ref, or see signature_api.h" : "=h"(a), "=h"(b), "=h"(c), "=h"(d), "=h"(e) : : "lr");
    /* clang-format on */
#endif
}

#endif
