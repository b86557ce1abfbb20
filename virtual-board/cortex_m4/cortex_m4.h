/* Makes a machine with a Cortex-M4, and runs it. */
#ifndef CORTEX_M4_H
#define CORTEX_M4_H

#include "machine/machine.h"

/* Memories are added between this and the first reset. */
struct machine *cortex_m4_new(const struct chip *, struct settings);
void cortex_m4_reset(struct machine *, enum reset_cause); /* of the whole chip; not during a run */

/* Until it halts. Another call goes on from there. */
const struct halt *cortex_m4_run(struct machine *);

#endif
