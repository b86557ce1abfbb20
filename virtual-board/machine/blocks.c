#include "blocks.h"

#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "cortex_m4/core.h"
#include "debug.h"
#include "engine.h"
#include "polling.h"

#define MOST_INSTRUCTIONS (PAGE_BYTES / 2) /* a block ends with its page */

struct blocks {
    struct decoder *decoder;
    struct block *newest;
    struct instruction draft[MOST_INSTRUCTIONS];
    bool are_stale;
    uint32_t splits[2];
    size_t split_count;
};

struct blocks *blocks_new(void) {
    struct blocks *blocks = allocate(sizeof *blocks);
    blocks->decoder = decoder_new();
    return blocks;
}

static int instructions_before_a_mark(const struct memory *memory, uint32_t offset, int most) {
    int count = 0;
    do {
        offset += instruction_size(memory->data + offset);
    } while (++count < most && offset < memory->bytes &&
             !(memory->marks[offset / 2] & MARK_STARTS_BLOCK));
    return count;
}

struct block *block_begin(struct machine *machine, uint32_t address, uint8_t it_state, int *most) {
    struct memory *memory = memory_at(machine, address);
    const uint32_t offset = address - memory->base;
    const bool is_in_flash = memory->kind == MEMORY_FLASH;
    struct block *block = allocate(sizeof *block);
    *block = (struct block){
        .timed = {.address = address, .flash_offset = is_in_flash ? offset : NOT_IN_FLASH},
        .hazards = HAZARD_FOR_THE_OBSERVER | HAZARD_FOR_THE_DEBUGGER | HAZARD_FOR_THE_MPU |
                   (is_in_flash ? HAZARD_IN_FLASH : HAZARD_IN_RAM) |
                   (memory->marks[offset / 2] & MARK_STARTS_BLOCK ? HAZARD_MARKED : 0),
        .end = address,
        .memory = memory,
        .it_state = it_state,
        .older = machine->blocks->newest,
    };
    *most = instructions_before_a_mark(
        memory, offset, *most < (int)MOST_INSTRUCTIONS ? *most : (int)MOST_INSTRUCTIONS);
    return machine->blocks->newest = block;
}

/* Byte by byte, because it may lie across two memories. The engine has fetched it already. */
static void fetch(struct machine *machine, uint32_t address, uint8_t code[4]) {
    for (unsigned i = 0; i < 2 || i < instruction_size(code); i++) {
        const struct memory *memory = memory_at(machine, address + i);
        code[i] = memory->data[address + i - memory->base];
        memory->marks[(address + i - memory->base) / 2] |= MARK_TRANSLATED;
    }
}

bool block_add_instruction(struct machine *machine, struct block *block) {
    struct instruction *this = &machine->blocks->draft[block->timed.count++];
    uint8_t code[4] = {0};
    fetch(machine, block->end, code);
    *this = decode(machine->blocks->decoder, code, block->end, block->it_state);
    block->end += this->size;
    block->it_state = this->next_it_state;
    block->hazards |= is_store(this->operation) ? HAZARD_STORES : 0;
    block->hazards |= this->jumps_to_itself && block->timed.count == 1 ? HAZARD_ENDLESS : 0;
    const bool may_be_first_float = this->uses_fpu && !block->is_fpu_checked;
    block->is_fpu_checked |= this->uses_fpu && !this->is_conditional;
    return may_be_first_float ||
           meter_watches(&machine->meter, this, block->timed.count > 1 ? this - 1 : NULL) ||
           this->operation == OP_SEND_EVENT || machine->observer.instruction != NULL;
}

void block_finish(struct machine *machine, struct block *block) {
    const size_t bytes = block->timed.count * sizeof(struct instruction);
    if (bytes == 0) {
        give_up("this Unicorn translates unseen: the virtual board needs version 2.1.4");
    }
    block->timed.instructions = memcpy(allocate(bytes), machine->blocks->draft, bytes);
    block->instruction_at = allocate((block->end - block->timed.address) / 2 * sizeof(uint16_t));
    for (uint16_t i = 0; i < block->timed.count; i++) {
        block->instruction_at[(block->timed.instructions[i].address - block->timed.address) / 2] =
            i;
    }
}

void block_execute(struct machine *machine, unsigned instruction) {
    const struct instruction *this = &running_block(machine)->timed.instructions[instruction];
    if (machine->observer.instruction != NULL) {
        machine->observer.instruction(machine->observer.self, this);
        return; /* such a run is not timed */
    }
    if (this->uses_fpu || !is_transfer(this->operation)) {
        core_before_instruction(machine, this);
    }
    if (meter_watches(&machine->meter, this, instruction > 0 ? this - 1 : NULL)) {
        meter_execute(&machine->meter, instruction, machine->registers);
    }
}

static _Noreturn void split_and_restart(struct machine *machine, uint32_t first, uint32_t second) {
    machine->blocks->splits[0] = first;
    machine->blocks->splits[1] = second;
    machine->blocks->split_count = 2;
    machine_unwind(machine);
}

static void check_executable(struct machine *machine, struct block *block) {
    for (uint32_t i = 0; block->allowed_in != machine->core->mpu.view && i < block->timed.count;
         i++) {
        const struct instruction *this = &block->timed.instructions[i];
        if (!mpu_may_execute(machine, this->address) ||
            !mpu_may_execute(machine, this->address + this->size - 1)) {
            if (i > 0) {
                split_and_restart(machine, this->address, this->address);
            }
            core_fault(machine, FAULT_FETCH_DENIED, "the MPU forbids running code at 0x%08X",
                       this->address);
        }
    }
    block->allowed_in = machine->core->mpu.view;
}

static __attribute__((noinline)) void attend(struct machine *machine, struct block *block) {
    const uint32_t hazards = block->hazards & machine->attention;
    if (hazards & HAZARD_IN_FLASH) {
        clock_wait_for_flash(machine);
    }
    if (machine->meter.cycles >= machine->next_event) {
        machine_unwind(machine);
    }
    if (hazards & HAZARD_FOR_THE_DEBUGGER && block->timed.count > 1) { /* a step is one block */
        split_and_restart(machine, block->timed.address, block->timed.instructions[1].address);
    }
    if (hazards & (HAZARD_FOR_THE_DEBUGGER | HAZARD_MARKED)) {
        debug_before_block(machine, block);
    }
    if (hazards & HAZARD_FOR_THE_MPU) {
        check_executable(machine, block);
    }
    if (hazards & HAZARD_IN_RAM) {
        machine_remark(machine, "code ran from RAM, where its timing is not validated");
        machine->attention &= ~HAZARD_IN_RAM;
    }
    if (hazards & HAZARD_STORES) {
        polling_disturb(machine);
    }
    if (hazards & HAZARD_ENDLESS && !debug_is_stepping(machine)) {
        clock_idle(machine, "the firmware has halted in an endless loop");
        machine_unwind(machine);
    }
    if (hazards & HAZARD_FOR_THE_OBSERVER) {
        machine->observer.block(machine->observer.self, block);
    }
}

void block_enter_slowly(struct machine *machine, struct block *block) {
    meter_settle(&machine->meter, block->timed.address);
    if (block->hazards & machine->attention || machine->meter.cycles >= machine->next_event) {
        attend(machine, block);
    }
    meter_enter(&machine->meter, &block->timed);
}

void blocks_abandon(struct machine *machine) {
    if (machine->meter.running != NULL) {
        const unsigned instruction = running_instruction(machine);
        engine_set_it_state(machine->engine,
                            running_block(machine)->timed.instructions[instruction].it_state);
        meter_abandon(&machine->meter, instruction);
        debug_abandoned(machine);
        if (machine->observer.abandoned != NULL) {
            machine->observer.abandoned(machine->observer.self);
        }
    }
}

void blocks_isolate(struct machine *machine) {
    if (machine->meter.running != NULL && running_block(machine)->timed.count > 1) {
        const struct instruction *this =
            &running_block(machine)->timed.instructions[running_instruction(machine)];
        split_and_restart(machine, this->address, this->address + this->size);
    }
}

void blocks_split(struct machine *machine, uint32_t address) {
    const struct memory *memory = memory_at(machine, address);
    uint8_t *marks = memory ? &memory->marks[(address - memory->base) / 2] : NULL;
    if (marks != NULL && !(*marks & MARK_STARTS_BLOCK)) {
        *marks |= MARK_STARTS_BLOCK;
        if (*marks & MARK_TRANSLATED) {
            engine_forget_code(machine->engine, address);
        }
    }
}

void blocks_discard(struct machine *machine) {
    machine->blocks->are_stale = true;
    machine->next_event = 0;
}

static void release_all(struct machine *machine) {
    meter_forget(&machine->meter);
    engine_forget_all_code(machine->engine);
    for (struct block *block; (block = machine->blocks->newest) != NULL; free(block)) {
        machine->blocks->newest = block->older;
        for (uint32_t at = block->timed.address - block->memory->base;
             at < sooner(block->end - block->memory->base, block->memory->bytes); at += 2) {
            block->memory->marks[at / 2] &= (uint8_t)~MARK_TRANSLATED;
        }
        schedules_release(&block->timed);
        free((void *)block->timed.instructions);
        free(block->instruction_at);
    }
}

void blocks_tidy(struct machine *machine) {
    struct blocks *blocks = machine->blocks;
    if (blocks->are_stale) {
        release_all(machine);
        blocks->are_stale = false;
    }
    while (blocks->split_count > 0) {
        blocks_split(machine, blocks->splits[--blocks->split_count]);
    }
}
