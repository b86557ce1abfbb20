/* A data cache shows which addresses are used. So a signer whose secrets index the stack is refused
 * for a core that may have one: any Arm core but a Cortex-M, and the Cortex-M7, M55 and M85. Those
 * show only by their FPU, their vector unit or their architecture, and not under all options. */
#ifndef SIGM4_UNCACHED_STACK_H
#define SIGM4_UNCACHED_STACK_H

#include "api.h"

#if defined(SCHEME_PROFILE_FOR_CACHES) && !defined(SIGM4_STACK_IS_UNCACHED)
#if defined(__ARM_ARCH_ISA_ARM) || (defined(__thumb__) && defined(__ARM_FP) && __ARM_FP & 8) ||    \
    (defined(__ARM_ARCH_7EM__) && defined(__ARM_FPV5__)) || defined(__ARM_FEATURE_MVE) ||          \
    defined(__ARM_ARCH_8_1M_MAIN__)
_Static_assert(0, "a data cache would show the secret indices of this signer: export with "
                  "--impl " SCHEME_PROFILE_FOR_CACHES " or --verify-only, or define "
                  "SIGM4_STACK_IS_UNCACHED if the stack lies in memory that is never cached");
#endif
#endif

#endif
