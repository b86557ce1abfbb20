/* For each instruction in a range: how often it ran, its cycles, and the rules behind those. Each
 * is made a block of its own, which changes no count. */
#ifndef LISTING_H
#define LISTING_H

#include <stdio.h>

#include "machine/blocks.h"

struct listing *listing_new(struct machine *, uint32_t start, uint32_t end);

/* Before each block that is no handler's, with the meter settled. */
void listing_before_block(struct listing *, const struct block *);

/* That block is left undone. If it is the next to begin, both tries count as one run. */
void listing_abandon(struct listing *);

/* A line for each that ran: "ADDRESS RUNS CYCLES", and for each rule a tab and "CYCLES NAME". */
void listing_write(const struct listing *, FILE *);

#endif
