/* Follows secret bytes through one routine, on a machine that has a core and no chip round it. */
#ifndef TRACER_H
#define TRACER_H

#include "machine/machine.h"

#define MOST_MARKS 65535
#define MOST_FINDINGS 1000
#define DEEPEST_CALLS 256
#define KEPT (8 + 1 + 16) /* r4 to r11, SP, s16 to s31 */

struct region {
    uint32_t start, length;
    uint8_t *bytes, *secret; /* 0xFF for each byte that is */
    uint16_t *mark_at;       /* if it holds code: for each halfword 0, or 1 + a mark's number */
};

enum mark_kind {
    PUBLIC,
    PUBLIC_FLAGS,
    PUBLIC_BYTES,
    SECRET_BYTES,
    WIPED
};

struct mark {
    unsigned kind, first, second; /* registers */
};

struct tracer {
    struct machine *machine;
    uint32_t secret[PLACES]; /* 0xFF for each byte that is */
    struct region regions[MOST_MEMORIES];
    size_t region_count;
    const struct region *stack, *latest_code, *latest_data;
    bool secrets_may_index_the_stack;
    uint64_t instructions, secret_instructions;

    uint32_t *last_writers; /* of each word of the stack */
    uint32_t lowest_written;
    uint32_t secret_until; /* the end of an IT block whose condition is secret */
    struct decoder *decoder;
    struct call {
        uint32_t returns_to, routine, kept[KEPT];
    } calls[DEEPEST_CALLS], *call;
    struct finding {
        const char *kind;
        uint32_t pc;
    } findings[MOST_FINDINGS];
    struct mark marks[MOST_MARKS];
    size_t mark_count;
};

/* plan.c. Reads a plan from stdin, carries it out, and returns the program's exit status. */
int tracer_main(void);

/* The region that holds all those bytes; else the run ends. */
const struct region *region_at(struct tracer *, uint32_t address, uint32_t length);
_Noreturn void tracer_fail(struct tracer *, const char *cause);

/* follow.c */
void begin_following(struct tracer *, uint32_t returns_to);

#endif
