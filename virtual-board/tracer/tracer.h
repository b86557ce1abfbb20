/* Follows secret bytes through one routine, on a machine that has a core and no chip round it.
 *
 * Each byte of memory and of a register has a byte of shadow. That is 0 if it is public, and else
 * has a bit for each origin that it depends on: an argument, or a path to a mark of secret bytes.
 */
#ifndef TRACER_H
#define TRACER_H

#include "machine/machine.h"

#define MOST_MARKS 65535
#define ORIGINS 8 /* the last stands for all further ones too */
#define DEEPEST_CALLS 256
#define KEPT (8 + 1 + 16) /* r4 to r11, SP, s16 to s31 */
#define KEPT_SP 8

struct region {
    uint32_t start, length;
    uint8_t *bytes, *secret;
    uint16_t *reported; /* if it holds code: for each halfword, a set of kinds of finding */
    uint16_t *mark_at;  /* and 0, or 1 + a mark's number */
};

enum mark_kind {
    PUBLIC,
    PUBLIC_FLAGS,
    PUBLIC_BYTES,
    SECRET_BYTES,
    WIPED,
    OUTPUT
};

struct mark {
    unsigned kind, first, second; /* registers */
};

/* A chain of calls. */
struct route {
    uint32_t returns_to;
    struct route *caller, *first_callee, *next_sibling;
};

struct spot {
    uint32_t pc;
    const struct route *route;
};

/* A secret that an interrupt could have saved. */
struct exposure {
    uint32_t shadow;
    struct spot spot;
};

struct tracer {
    struct machine *machine;
    uint32_t secret[PLACES];
    struct region regions[MOST_MEMORIES];
    size_t region_count;
    const struct region *stack, *latest_code, *latest_data;
    bool secrets_may_index_the_stack, long_multiplies_vary;
    uint64_t instructions, secret_instructions;

    struct spot
        *owners; /* of each word of the stack: the frame, when a secret was last put there */
    uint32_t lowest_written;
    struct exposure *exposures; /* of each word of the stack */
    uint32_t lowest_exposed, steady_sp;
    uint32_t in_registers; /* the shadow of all that they have held while SP was that */
    uint32_t output, output_length;
    struct spot *output_writers; /* of each byte */
    uint32_t secret_until;       /* the end of an IT block whose condition is secret, */
    uint32_t condition;          /* and that condition's shadow */
    struct decoder *decoder;
    struct call {
        struct route *route;
        uint32_t routine, kept[KEPT];
    } calls[DEEPEST_CALLS], *call;
    bool may_have_returned; /* by the last instruction */
    struct route root;
    const struct route *origins[ORIGINS];
    struct mark marks[MOST_MARKS];
    size_t mark_count;
};

/* The shadow of a word whose every byte depends on all that those do. */
static inline uint32_t blurred(uint32_t shadow) {
    shadow |= shadow << 16 | shadow >> 16;
    return shadow | shadow << 8 | shadow >> 24;
}

/* plan.c. Reads a plan from stdin, carries it out, and returns the program's exit status. With a
 * `timing`, it follows no secrets but profiles the routine. */
struct timing {
    const struct chip *chip;
    unsigned megahertz;
    const char *profile; /* see profiler.h */
};
int tracer_main(const struct timing *);

/* The region that holds all those bytes; else the run ends. */
const struct region *region_at(struct tracer *, uint32_t address, uint32_t length);
_Noreturn void tracer_fail(struct tracer *, const char *cause);

/* findings.c. A finding is reported once for each instruction and kind. */
enum finding {
    BRANCH,
    DIVISION,
    MULTIPLICATION,
    ACCESS,
    ADDRESS,
    OUTPUT_BORROWED,
    STACK_LEFT,
    INTERRUPT_LEFT,
    REGISTER_LEFT,
    OUTPUT_LEFT,
    BELOW_STACK,
    CONVENTION
};
void report_at(struct tracer *, enum finding, struct spot, uint32_t shadow);
struct route *route_to(struct route *caller, uint32_t returns_to);
uint8_t origin_at(struct tracer *, struct spot); /* as a byte of shadow */

/* leftovers.c: what stays behind in the stack, the registers and an output. */
void begin_leftovers(struct tracer *);
void note_secret_on_stack(struct tracer *, uint32_t address, uint32_t pc);
void note_sp(struct tracer *, uint32_t pc);
void expect_wiped(struct tracer *, uint32_t pc);
void watch_output(struct tracer *, uint32_t address, uint32_t length);
/* Before a byte of the output changes. */
void note_output(struct tracer *, const struct region *, uint32_t address, uint8_t value,
                 uint32_t pc);

/* follow.c */
void begin_following(struct tracer *, uint32_t returns_to);

#endif
