/* All that can be known of a block's timing before it runs. */
#ifndef SCHEDULE_H
#define SCHEDULE_H

#include "rules.h"

#define NOT_IN_FLASH UINT32_MAX

/* Straight code, in which only the last instruction may jump. A block may also end anywhere else,
 * even within an IT block, and where it ends does not change the count. Blocks may overlap. */
struct timed_block {
    uint32_t address, count;
    struct schedule *after_jump, *schedules; /* NULL at first */
    const struct instruction *instructions;
    uint32_t flash_offset; /* of its first byte, or NOT_IN_FLASH */
};

/* A point in a block at which the time depends on what ran before. */
struct milestone {
    uint16_t instruction; /* its number in the block; UINT16_MAX ends a list */
    uint16_t cycle;       /* at which that starts, counted from the block's start */
    enum milestone_kind {
        NEEDS_LINE, /* it is the first to need the line `value` */
        MAKES_ROOM, /* it leaves room in the fetch queue for the first word of the next line */
        NEEDS_FPU,
        OCCUPIES_FPU, /* for `value` cycles */
    } kind : 8;
    unsigned value : 24;
};

struct slot {
    uint16_t reached, starts; /* cycles from the block's start; an instruction may wait between */
    int8_t if_executed;
    bool follows_transfer, is_pipelined;
};

/* A block has one for each state of the pipeline in which it has been entered. */
struct schedule {
    const struct timed_block *block;
    struct schedule *successor; /* the one that it last fell into */
    uint32_t fall_through;      /* the next address, or 1 after an unconditional jump */
    uint16_t cycles;
    uint8_t jump_cycles;
    bool occupies_fpu;
    struct milestone *milestones;
    struct slot *slots;
    struct pipeline before, after;
    struct stream_memo *memos; /* stream.c's */
    struct schedule *next_of_block;
};

struct schedule *schedule_for(struct timed_block *, const struct pipeline *before);
void schedules_release(struct timed_block *);

#endif
