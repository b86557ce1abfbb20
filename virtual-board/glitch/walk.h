/* Follows the run that has no fault, counts how often each instruction of the attacked routine and
 * of its callees has been executed, and pauses before those executions that are wanted. */
#ifndef GLITCH_WALK_H
#define GLITCH_WALK_H

#include "calls.h"

/* An instruction, by its address. */
struct site {
    uint32_t executions; /* so far */
    uint32_t wanted;     /* the next execution to pause before, or 0 */
    uint32_t total;      /* the campaign's: in the whole run */
    uint32_t registers;  /* how many a fault can change */
};

struct walk {
    struct observer observer;
    struct machine *machine;
    uint32_t routine; /* or 0 for all that runs outside handlers */
    /* Asked about each wanted execution, again after a pause. If it says no, it changes `wanted`.
     */
    bool (*pauses)(void *owner, struct site *, uint32_t address);
    void *owner;

    struct site *sites[MOST_MEMORIES]; /* for each halfword */
    struct calls calls;
    uint64_t time; /* the executions so far */
    bool is_inside;
    uint32_t exception; /* that the routine runs in */
    struct call exit;
    const struct block *block; /* that it has paused before, or that is being counted */
};

struct walk *walk_new(struct machine *, uint32_t routine);

/* For a machine that is back where it began. What is wanted stays. */
void walk_rewind(struct walk *);

struct site *walk_site(struct walk *, uint32_t address); /* or NULL, where there is no memory */

static inline bool is_wanted(const struct site *site) {
    return site->executions + 1 == site->wanted;
}

#endif
