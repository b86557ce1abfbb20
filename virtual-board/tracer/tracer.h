/* Follows secret bytes through the routine that a machine is about to call. Its stack is the memory
 * that SP points into. The secrets are read from stdin, with a line for each of
 *
 *     secret-bytes ADDRESS LENGTH SHADOW         state.h explains the shadow
 *     secret-register NUMBER SHADOW
 *     mark ADDRESS KIND REGISTER REGISTER
 *     follow SECRETS_MAY_INDEX_THE_STACK LONG_MULTIPLIES_VARY         which is the last
 *
 * It writes "KIND ORIGINS PC RETURN_ADDRESS..." on stdout for each finding, and for each origin
 * with the kind "origin". */
#ifndef TRACER_H
#define TRACER_H

#include "machine/machine.h"

struct tracer *tracer_attach(struct machine *);

/* After the run, it writes "followed INSTRUCTIONS THOSE_ON_SECRETS" if it has seen the return. */
void tracer_finish(const struct tracer *);

#endif
