/* The registers by which a probe halts, steps and inspects the core. See chapter C1 of the
 * ARMv7-M Architecture Reference Manual. */
#ifndef CORE_DEBUG_H
#define CORE_DEBUG_H

#include "machine/machine.h"

/* After each access of the probe's: halts, steps or resumes the core, as DHCSR asks. */
void core_debug_follow(struct machine *);

/* Lets the board run until an observer's `poll` halts it with HALT_INTERRUPTED, or the core stops.
 * A debugger must be attached. It returns only a halt that it has not dealt with, or NULL. */
const struct halt *core_debug_run(struct machine *);

void core_debug_drive_reset(struct machine *, bool is_low); /* the chip's reset line */
bool core_debug_enables_trace(struct machine *);            /* TRCENA */

#endif
