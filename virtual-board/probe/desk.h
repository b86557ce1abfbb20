/* Keeps a board running as on a desk: no faster than the chip, whatever its firmware does, with a
 * terminal on its serial line and a socket for a probe. */
#ifndef DESK_H
#define DESK_H

#include "machine/machine.h"

/* Until the host wants the end. */
const struct halt *desk_run(struct machine *, int terminal, int listener);

#endif
