/* Runs a machine until it halts, or is found to hang. */
#ifndef GLITCH_HANGS_H
#define GLITCH_HANGS_H

#include "machine/machine.h"

/* Since power-on. Time that passes while the core sleeps, stalls or polls is waited, not worked. */
struct limits {
    uint64_t worked_cycles;
    double waited_seconds;
    uint64_t usual_cycles; /* of work, beyond which it may be going round in a loop; or NEVER */
};

static inline uint64_t worked_cycles(const struct machine *machine) {
    return machine->meter.cycles - machine->waited_cycles;
}

/* A run that is past a limit halts with HALT_HANG. Unless `usual_cycles` is NEVER, the time of a
 * loop that changes nothing passes in growing leaps. The process ends if the host asks for that. */
const struct halt *run_within(struct machine *, const struct limits *);

#endif
