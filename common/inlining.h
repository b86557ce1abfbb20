#ifndef SIGM4_INLINING_H
#define SIGM4_INLINING_H

#ifdef __GNUC__
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define MAY_BE_UNUSED __attribute__((unused))
#else
#define NOINLINE
#define MAY_BE_UNUSED
#define ALWAYS_INLINE inline
#endif

/* UNROLLED stands before a hot loop with a short body, where the branch would take a third of the
 * time; FLATTENED before a short one whose indices are to become constants; ROLLED before
 * one that is not worth the flash that -O3 would spend on it. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define UNROLLED _Pragma("GCC unroll 8")
#define FLATTENED _Pragma("GCC unroll 32")
#define ROLLED _Pragma("GCC unroll 1")
#else
#define ROLLED
#define UNROLLED
#define FLATTENED
#endif

#endif
