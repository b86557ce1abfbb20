/* The whole of a machine that is halted: core, memories, devices, time, and the place in the host's
 * input. A run goes on from a restored state as it did from the saved one, cycle for cycle. The
 * settings and the observers are no part of it, and stay as they are. */
#ifndef SAVED_STATE_H
#define SAVED_STATE_H

#include "machine/machine.h"

/* It holds the present state. */
struct saved_state *state_new(struct machine *);

void state_save(struct saved_state *);
void state_restore(struct saved_state *);

/* But for what lasts without power: the flash, its options and the SPI flash. */
void state_restore_volatile(struct saved_state *);

#endif
