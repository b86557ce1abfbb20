/* Cuts the power at many operations of the flash, and boots after each cut. It is told
 *
 *     cut-writes=N      how many of the writes, drawn by the seed; all other operations are taken
 *
 * It runs once without a cut, and writes "ready OPERATIONS WRITES TAKEN" and its last two lines
 * below. Then it reads lines "FIRST END", which number the taken operations from 0 and must not go
 * back. It answers each with these for every cut, and then "done":
 *
 *     cut OPERATION PC LR CAUSE
 *     OUTPUT                         of the boot, in hex
 *     KIND PC LR CAUSE               of its halt */
#ifndef GLITCH_POWER_CUTS_H
#define GLITCH_POWER_CUTS_H

#include "machine/machine.h"

const struct halt *power_cuts_serve(struct machine *, char **words);

#endif
