/* The Cortex-M4's timing with no flash wait states. docs/timing.md lists the rules. */
#ifndef RULES_H
#define RULES_H

#include "decoder/decode.h"

/* What earlier instructions leave behind for the next one. It has no padding, so that two compare
 * as bytes. All zeros is the state after a jump. */
struct pipeline {
    uint64_t writes;         /* places, without a base that is written back */
    uint16_t written_base;   /* as a set of places */
    uint8_t operation, size; /* the size is 0 after a jump */
    bool is_literal, is_lone_store;
    uint8_t straddles_ahead; /* until the fetch stalls; 0 if no stall is building up */
    uint8_t unused;
};

struct cost {
    int waits;       /* before it starts */
    int takes;       /* from then on */
    int if_executed; /* more, or less, for a memory access in an IT block */
    int if_taken;    /* for a jump, even one that is always taken */
    int fpu_busy;    /* the cycles from its start to that of the next float instruction, or 0 */
};

struct cost rules_step(struct pipeline *, const struct instruction *);

/* The cycles beyond the usual ones. */
int rules_divide(uint32_t dividend, uint32_t divisor, bool is_signed);
int rules_unaligned(uint32_t address, unsigned bytes);

#endif
