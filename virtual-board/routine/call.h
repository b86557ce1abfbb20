/* Calls one routine on a core that has no chip round it. */
#ifndef CALL_H
#define CALL_H

#include "machine/machine.h"

/* It has no memory yet. */
struct machine *call_new_machine(void);

/* From now on it counts cycles as that chip does, with the flash's accelerator on. */
void call_time_as(struct machine *, const struct chip *, unsigned megahertz);

/* The next run is that of the routine. `returns_to` is in a code memory, and has four bytes to
 * spare. The run halts with HALT_EXIT and the cause "it returned R0" one instruction after that, so
 * that every observer has seen the return. */
void call_begin(struct machine *, uint32_t routine, uint32_t returns_to);

#endif
