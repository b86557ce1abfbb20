/* The fault models, and how one strikes. */
#ifndef GLITCH_FAULTS_H
#define GLITCH_FAULTS_H

#include "machine/blocks.h"

enum model {
    SKIP_1,
    SKIP_2,
    SKIP_3,
    SKIP_4,
    FLIP, /* this and the rest change a register that the instruction has just written */
    CLEAR,
    SET,
    MODELS
};

struct glitch {
    enum model model;
    uint32_t address, execution; /* of that instruction, counted from 1 */
    uint8_t place, bit;
};

/* The registers of an instruction that a fault can change. */
uint64_t fault_places(const struct instruction *);

/* Strikes in the next run. That must start with the block that holds the fault's instruction, and
 * goes one instruction at a time until it is back in code that is translated already. */
struct striker {
    struct observer observer;
    struct machine *machine;
    struct glitch fault;
    enum {
        APPROACHING,
        EXECUTING,
        LEAVING,
        DONE
    } phase;
    bool pauses; /* the run, as soon as it has struck */
    uint32_t falls_to;
};

void striker_attach(struct striker *, struct machine *, struct glitch);
void striker_detach(struct striker *); /* after that run */

#endif
