/* Lets gdb drive the machine. */
#ifndef SERVER_H
#define SERVER_H

#include "machine/machine.h"

/* Waits for gdb on the listening socket, and returns how the run has ended. If gdb detaches, the
 * firmware runs on by itself. If it only goes away, the machine waits for another. */
const struct halt *gdb_serve(struct machine *, int listener);

#endif
