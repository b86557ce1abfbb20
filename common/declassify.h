/* Marks where something that was computed from secrets becomes public, and why. The checks of
 * constant time trust these marks and no others. */
#ifndef SIGM4_DECLASSIFY_H
#define SIGM4_DECLASSIFY_H

#ifdef SIGM4_VALGRIND
#include <valgrind/memcheck.h>
#define DECLASSIFY_BYTES(bytes, length, reason) (void)VALGRIND_MAKE_MEM_DEFINED(bytes, length)
#else
#define DECLASSIFY_BYTES(bytes, length, reason) (void)0
#endif
#define DECLASSIFY(variable, reason) DECLASSIFY_BYTES(&(variable), sizeof(variable), reason)

#endif
