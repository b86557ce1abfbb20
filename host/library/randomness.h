/* The library's randombytes: the operating system's, the caller's, or bytes given again. */
#ifndef SIGM4_RANDOMNESS_H
#define SIGM4_RANDOMNESS_H

#include <stddef.h>
#include <stdint.h>

/* This thread's randombytes gives these bytes in order, and fails at their end. NULL ends that. */
void sigm4_replay(const uint8_t *bytes, size_t length);

/* How often this thread's randombytes has failed. */
unsigned long sigm4_randomness_failures(void);

#endif
