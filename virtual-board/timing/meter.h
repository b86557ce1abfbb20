/* Counts cycles, a block of instructions at a time. It knows nothing of the emulator.
 *
 * A meter is *settled* when no block is running. An `instruction` here is a number in the running
 * block. Without wait states, and while the FPU is free, a block costs what its schedule says. Else
 * the meter goes through the schedule's milestones, and adds what each has to wait. */
#ifndef METER_H
#define METER_H

#include "accelerator.h"
#include "schedule.h"

#define WORDS_A_LINE (LINE_BYTES / 4)
#define ROOM_TO_START 2 /* from an instruction's start to that of one fetched in its place */

struct meter {
    uint64_t cycles; /* until it is settled, without those of the running block's schedule */
    struct schedule *running;
    struct schedule *fell_from; /* when settled; NULL after a jump */
    bool is_in_detail;
    unsigned refill;       /* what the jump cost, if the block that was last settled ended in one */
    uint64_t flash_cycles; /* those of `cycles` that wait states cost */

    const struct milestone *milestone; /* the next, when in detail */
    uint64_t began, fpu_free_at;
    /* A block that has jumped to itself without reading the flash would do the same on each turn.
     * So the meter goes through only the last, and those in which it is asked something. */
    const struct schedule *quiet_loop;
    bool owes_landing;
    struct fetch {
        uint32_t line; /* that is being run, or NO_LINE */
        bool jump_was_conditional;
        uint64_t drained;    /* when the bus has given this line's last word */
        uint64_t next_asked; /* when the core asks for the next line, or NEVER if it has no room */
        uint64_t next_ready; /* when that comes; 0 until the flash has been asked */
    } fetch;
    const struct instruction *charged; /* the latest whose cost depended on the run, */
    int charge, bank_charge;           /* and that cost; the part of it for a change of bank */
    int unaligned_charge;              /* which comes on top */
    struct schedule broken_off;        /* stands for the part of a block that did run */
    struct far_banks far_banks;        /* the chip's */
    unsigned latest_bank;              /* that a load or a store has used, if it has such */
    uint64_t spent[RULES];             /* so far, on those that only the meter knows of */
    struct accelerator flash;
};

/* The running block, if any, has finished, and `next` is the address that follows. */
void meter_settle(struct meter *, uint32_t next);

/* On a settled meter: the block starts to run. */
void meter_enter(struct meter *, struct timed_block *);

/* Does both in the commonest cases, and calls nothing. False, with nothing done, in any other, or
 * if the block would not start before the cycle `limit`. */
static ALWAYS_INLINE bool meter_enter_quickly(struct meter *meter, struct timed_block *block,
                                              uint64_t limit) {
    const struct schedule *latest = meter->running;
    if (latest == NULL) {
        return false;
    }
    const bool falls = block->address == latest->fall_through;
    const uint64_t cycles = meter->cycles + latest->cycles + (falls ? 0u : latest->jump_cycles);
    struct schedule *next = falls ? latest->successor : block->after_jump;
    if (cycles >= limit || next == NULL || next->block != block ||
        (meter->is_in_detail ? !meter->owes_landing || next != latest : next->occupies_fpu)) {
        return false;
    }
    meter->cycles = cycles;
    meter->running = next;
    meter->charged = NULL;
    return true;
}

/* The running block ends before that instruction, as by a fault. That settles the meter. */
void meter_abandon(struct meter *, unsigned instruction);

/* The cycle at which the running block began, with whatever it has waited for since. */
uint64_t meter_now(const struct meter *);

/* Whether meter_execute() must be called before each run of an instruction. It is not to be called
 * if an IT condition fails. `previous` is the one before it in its block, or NULL. */
bool meter_watches(const struct meter *, const struct instruction *,
                   const struct instruction *previous);
void meter_execute(struct meter *, unsigned instruction, const uint32_t registers[]);

/* For each word or less that is read, literals too. It needs no call without wait states. */
void meter_read_flash(struct meter *, unsigned instruction, uint32_t flash_offset);
void meter_unaligned(struct meter *, unsigned instruction, uint32_t address, unsigned bytes);

/* Not before the last instruction of the running block. */
void meter_set_flash(struct meter *, struct flash_setting);

/* The rest are for a settled meter. After all but the lazy save, the next block counts as reached
 * by a jump. */
enum transition {
    PLAIN_JUMP, /* by a reset or a debugger */
    EXCEPTION_ENTRY,
    EXCEPTION_TAIL_CHAIN, /* in place of a return and an entry */
    EXCEPTION_RETURN,
};
/* `vector` is the flash offset of the vector that is read, or NOT_IN_FLASH. */
void meter_transition(struct meter *, enum transition, uint32_t vector);

/* These may be added to `cycles` at any time, as may any time for which the core does nothing. */
#define FLOAT_SAVE_CYCLES 20
#define FLOAT_RESTORE_CYCLES 19

/* The chip is reset. The counts go on. */
void meter_reset(struct meter *);

/* Every block is about to be released. */
void meter_forget(struct meter *);

#endif
