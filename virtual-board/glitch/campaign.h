/* A fault campaign, or one fault of it. Beside the words of judge.h and sampling.h, both take
 *
 *     [routine=ADDRESS]       whose calls are attacked, or else all is that runs outside handlers
 *     [max-cycles=N]  [max-wait=MS]       after which a run hangs
 *     patience=N  least-cycles=N          or else, that many times the usual work and at least this
 *
 * A campaign also takes shortcuts=0|1. It runs once without a fault, and writes
 *
 *     ready EXECUTIONS FAULTS TAKEN LENGTH USUAL
 *
 * as in struct census. LENGTH counts the executions in all that is attacked, and USUAL is for a
 * replay. If that run does not end well, it writes "unfit OUTCOME" and returns. Then it reads lines
 * "FIRST END", which number the taken executions from 0 and must not go back. It answers each with
 *
 *     at TIME ADDRESS EXECUTION RETURN_ADDRESS...     an execution, with the outermost call first
 *     MODEL PLACE BIT OUTCOME                         each fault there
 *     done */
#ifndef GLITCH_CAMPAIGN_H
#define GLITCH_CAMPAIGN_H

#include "judge.h"

const struct halt *campaign_serve(struct machine *, char **words);

/* For replay=MODEL,ADDRESS,EXECUTION,PLACE,BIT and usual=USUAL. It starts from the reset, and uses
 * no saved state and no shortcut. `debugger`, unless it is NULL, takes over once the fault has
 * struck. At the end stderr gets "outcome: OUTCOME", unless the fault's turn never came. */
const struct halt *campaign_replay(struct machine *, char **words,
                                   const struct halt *(*debugger)(struct machine *, char **));

#endif
