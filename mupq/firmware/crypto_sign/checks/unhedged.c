/* Takes the place of hedge_sign.c in the programs that give known answers, which can so share all
 * their other objects with the rest. */
#undef SIGM4_KNOWN_ANSWERS
#define SIGM4_KNOWN_ANSWERS 1
#include "hedge_sign.c"
