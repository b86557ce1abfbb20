/* The engine runs blocks of straight code. Each is decoded as it is translated, and calls in here
 * when it starts and before the few instructions that have to be watched. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "machine.h"

/* A block needs a closer look if it has one of the traits in machine->watched_traits. */
enum block_trait {
    BLOCK_OBSERVED = 1, /* these three every block has */
    BLOCK_STEPPED = 2, /* so that each instruction is a block, as if there were a split before it */
    BLOCK_PROTECTED = 4,
    BLOCK_IN_FLASH = 8, /* watched while that is busy */
    BLOCK_IN_RAM = 16,
    BLOCK_STORES = 32, /* and so is no polling loop */
    BLOCK_ENDLESS = 64,
    BLOCK_AT_SPLIT = 128, /* see blocks_split() */
    /* While machine->runs_singly is set, each instruction is a block, before which no event is
     * heeded. These blocks are kept beside the others, so unlike splits they slow no later run. It
     * may change only while the engine is not running, or just before engine_go_on(). */
    BLOCK_SINGLE = 256,
};
#define TRAITS_FOR_OBSERVERS (BLOCK_OBSERVED | BLOCK_STEPPED | BLOCK_AT_SPLIT)

struct block {
    struct timed_block timed;
    uint32_t traits;
    uint32_t end;
    uint16_t *instruction_at; /* for each halfword, a number */
    uint64_t allowed_in;      /* the view of the MPU in which it was last found executable */
    struct memory *memory;
    uint32_t stack_growth;          /* of all its instructions */
    bool is_hooked, is_fpu_checked; /* while it is translated */
    uint8_t it_state;
    struct block *older;
};

struct blocks *blocks_new(void);

/* For the engine. `most` instructions may be lowered. Adding one gives 0, or a hook that the
 * engine must hand to block_execute() before each run of that instruction. */
struct block *block_begin(struct machine *, uint32_t address, uint8_t it_state, int *most);
unsigned block_add_instruction(struct machine *, struct block *);
void block_finish(struct machine *, struct block *);
void block_execute(struct machine *, unsigned hook);
void block_enter_slowly(struct machine *, struct block *);

static ALWAYS_INLINE void block_enter(struct machine *machine, struct block *block) {
    if (block->traits & machine->watched_traits ||
        !meter_enter_quickly(&machine->meter, &block->timed, machine->next_event)) {
        block_enter_slowly(machine, block);
    }
}

static inline const struct block *running_block(const struct machine *machine) {
    return (const struct block *)machine->meter.running->block;
}

/* Its number in the running block. */
static inline unsigned running_instruction(const struct machine *machine) {
    const struct block *block = running_block(machine);
    return block->instruction_at[(machine->registers[PC] - block->timed.address) / 2];
}

/* The running block, if any, ends before the running instruction. */
void blocks_abandon(struct machine *);

/* Leaves the running instruction undone, and goes on once a block starts at that address too. */
_Noreturn void blocks_split_and_restart(struct machine *, uint32_t address);

/* Unless the running instruction is a block of its own, this makes it one and starts it again. */
void blocks_isolate(struct machine *);

/* Not while the engine runs: from now on a block starts at that address. */
void blocks_split(struct machine *, uint32_t address);

/* All are translated anew, from the next block on. */
void blocks_discard(struct machine *);

/* Between runs of the engine: does what these have put off. */
void blocks_update(struct machine *);

#endif
