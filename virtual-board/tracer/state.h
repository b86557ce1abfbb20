/* What the tracer's files share.
 *
 * Each byte of memory and of a register has a byte of shadow. That is 0 if it is public, and else
 * has a bit for each origin that it depends on: an argument, or a path to a mark of secret bytes.
 */
#ifndef STATE_H
#define STATE_H

#include "machine/machine.h"

#define MOST_MARKS 65535
#define ORIGINS 8 /* the last stands for all further ones too */
#define DEEPEST_CALLS 256
#define KEPT (8 + 1 + 16) /* r4 to r11, SP, s16 to s31 */
#define KEPT_SP 8
#define NO_ADDRESS 1 /* of any instruction */

/* A memory with its shadow. */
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
struct call_path {
    uint32_t returns_to;
    struct call_path *caller, *first_callee, *next_sibling;
};

struct location {
    uint32_t pc;
    const struct call_path *path;
};

/* A secret that an interrupt could have saved. */
struct exposure {
    uint32_t shadow;
    struct location location;
};

struct tracer {
    struct observer observer;
    struct machine *machine;
    uint32_t secret[PLACES];
    struct region regions[MOST_MEMORIES];
    const struct region *stack, *latest_code, *latest_data;
    bool secrets_may_index_the_stack, long_multiplies_vary;
    uint64_t instructions, secret_instructions;

    /* Of each word of the stack: the frame, when a secret was last put there. */
    struct location *owners;
    uint32_t lowest_written;
    struct exposure *exposures; /* of each word of the stack */
    uint32_t lowest_exposed, steady_sp;
    uint32_t in_registers; /* the shadow of all that they have held while SP was that */
    uint32_t output, output_length;
    struct location *output_writers; /* of each byte */
    uint32_t secret_until;           /* the end of an IT block whose condition is secret, */
    uint32_t condition;              /* and that condition's shadow */
    struct decoder *decoder;
    struct call {
        struct call_path *path;
        uint32_t routine, kept[KEPT];
    } calls[DEEPEST_CALLS], *call;
    bool may_have_returned; /* by the last instruction */
    uint32_t undone;        /* the address of one that was followed but not done, or NO_ADDRESS */
    struct call_path root;
    const struct call_path *origins[ORIGINS];
    struct mark marks[MOST_MARKS];
    size_t mark_count;
};

/* The shadow of a word whose every byte depends on all that those do. */
static inline uint32_t blurred(uint32_t shadow) {
    shadow |= shadow << 16 | shadow >> 16;
    return shadow | shadow << 8 | shadow >> 24;
}

static inline bool has_returned(const struct tracer *tracer) {
    return tracer->call == tracer->calls;
}

/* tracer.c. The region that holds all those bytes; else the run stops. */
const struct region *region_at(struct tracer *, uint32_t address, uint32_t length);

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
void report_at(struct tracer *, enum finding, struct location, uint32_t shadow);
struct call_path *path_to(struct call_path *caller, uint32_t returns_to);
uint8_t origin_at(struct tracer *, struct location); /* as a byte of shadow */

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
void begin_following(struct tracer *);

#endif
