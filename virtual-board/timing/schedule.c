#include "schedule.h"

#include <stdlib.h>
#include <string.h>

#include "cache.h"

#define MILESTONES_AN_INSTRUCTION 3
/* The queue holds three words. So the next line's first is asked for once this one's second has
 * gone, which ends in this byte. */
#define LAST_BYTE_OF_SECOND_WORD 7

static void work_out(struct schedule *schedule) {
    const struct timed_block *block = schedule->block;
    struct milestone *next = schedule->milestones;
    bool fpu_may_be_busy = true;
    schedule->after = schedule->before;
    for (uint16_t i = 0; i < block->count; i++) {
        const struct instruction *this = &block->instructions[i];
        const bool is_landed_on = schedule->after.size == 0;
        const bool follows_transfer = is_transfer(schedule->after.operation);
        const struct cost cost = rules_step(&schedule->after, this);
        const uint16_t starts = (uint16_t)(schedule->cycles + cost.waits);
        schedule->slots[i] = (struct slot){schedule->cycles, starts, (int8_t)cost.if_executed,
                                           follows_transfer, cost.is_pipelined};
        const bool is_in_flash = block->flash_offset != NOT_IN_FLASH;
        const uint32_t offset = block->flash_offset + (this->address - block->address);
        const uint32_t last_line = (offset + this->size - 1) / LINE_BYTES;
        if (is_in_flash && last_line * LINE_BYTES >= offset + is_landed_on) {
            *next++ = (struct milestone){i, starts, NEEDS_LINE, last_line};
        }
        if (this->uses_fpu && fpu_may_be_busy) {
            *next++ = (struct milestone){i, starts, NEEDS_FPU, 0};
            fpu_may_be_busy = false;
        }
        if (is_in_flash && LAST_BYTE_OF_SECOND_WORD - offset % LINE_BYTES < this->size) {
            *next++ = (struct milestone){i, starts, MAKES_ROOM, 0};
        }
        if (cost.fpu_busy) {
            *next++ = (struct milestone){i, starts, OCCUPIES_FPU, (unsigned)cost.fpu_busy};
            schedule->occupies_fpu = fpu_may_be_busy = true;
        }
        schedule->cycles = (uint16_t)(starts + cost.takes);
        schedule->jump_cycles = (uint8_t)cost.if_taken;
        schedule->fall_through =
            this->jump && !this->is_conditional ? 1 : this->address + this->size;
    }
    *next = (struct milestone){.instruction = UINT16_MAX, .kind = NEEDS_FPU};
}

struct schedule *schedule_for(struct timed_block *block, const struct pipeline *before) {
    struct schedule *schedule = block->schedules;
    while (schedule != NULL && memcmp(&schedule->before, before, sizeof *before) != 0) {
        schedule = schedule->next_of_block;
    }
    if (schedule == NULL) {
        schedule = allocate(sizeof *schedule);
        *schedule = (struct schedule){
            .block = block,
            .milestones =
                allocate((MILESTONES_AN_INSTRUCTION * block->count + 1) * sizeof(struct milestone)),
            .slots = allocate(block->count * sizeof(struct slot)),
            .before = *before,
            .next_of_block = block->schedules,
        };
        block->schedules = schedule;
        work_out(schedule);
    }
    return schedule;
}

void schedules_release(struct timed_block *block) {
    while (block->schedules != NULL) {
        struct schedule *schedule = block->schedules;
        block->schedules = schedule->next_of_block;
        free(schedule->milestones);
        free(schedule->slots);
        free(schedule->memos);
        free(schedule);
    }
}
