/* For the mains of `sigm4 ct`: randomness that is marked as secret, and can be made to fail. */
#include "declassify.h"

#ifdef SIGM4_VALGRIND
#define MAIN_SECRET(bytes, length) (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, length)
#define MAIN_EXPECT_WIPED(bytes, length) (void)0
#define MAIN_WATCH(bytes, length) (watched = (bytes), watched_length = (length))

static const void *watched;
static size_t watched_length;

/* Valgrind cannot watch stores, so the output is looked at whenever some bytes become public. */
void sigm4_after_a_mark(void) {
    (void)VALGRIND_CHECK_MEM_IS_DEFINED(watched, watched_length);
}
#else
#define MAIN_SECRET(bytes, length) SIGM4_MARK_BYTES("secret-bytes", bytes, length)
/* Those bytes, the dead stack and the registers. */
#define MAIN_EXPECT_WIPED(bytes, length) SIGM4_MARK_BYTES("wiped", bytes, length)
/* The output that may hold no secret, until the next of these. */
#define MAIN_WATCH(bytes, length) SIGM4_MARK_BYTES("output", bytes, length)
#endif

#define MAIN_MOST_FAILURES 8

static uint64_t random_state = MAIN_SEED;
static unsigned calls_before_failure;

/* A failing source may have written part of what it was asked for. */
int randombytes(uint8_t *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        random_state = random_state * 6364136223846793005u + 1442695040888963407u;
        output[i] = (uint8_t)(random_state >> 56);
    }
    MAIN_SECRET(output, length);
    if (calls_before_failure-- != 0) {
        return 0;
    }
    MAIN_WATCH(output, 0); /* what was to be public is thrown away now */
    return -1;
}

static void fail_at(unsigned call) {
    calls_before_failure = call < MAIN_MOST_FAILURES ? call : ~0u;
}
