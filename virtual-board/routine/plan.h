/* A plan sets up the call of a routine. It is read from stdin, and has a line for each of
 *
 *     memory START LENGTH flash|code|data        zeros, in whole pages
 *     bytes ADDRESS HEX
 *     register NUMBER VALUE                      r0 to r15, and then s0 to s31
 *     call ADDRESS RETURN_ADDRESS                which is the last */
#ifndef PLAN_H
#define PLAN_H

#include "machine/machine.h"

void plan_read(struct machine *);

#endif
