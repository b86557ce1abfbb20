/* Puts the sizes that SIZES names into its object file, as text. It does not run. */
#include "api.h"

#define SIZE(macro) __asm__(".ascii \"its size is %c0.\"" : : "i"(macro));

void sizes(void) {
    SIZES
}
