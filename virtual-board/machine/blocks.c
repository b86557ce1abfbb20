#include "blocks.h"

#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "engine.h"
#include "polling.h"

#define MOST_INSTRUCTIONS (PAGE_BYTES / 2) /* a block ends with its page */

/* A hook is an instruction's number in its block, and these for whoever wants to know of it. */
enum {
    FOR_THE_OBSERVERS = MOST_INSTRUCTIONS,
    FOR_THE_CORE = 2 * MOST_INSTRUCTIONS,
    FOR_THE_METER = 4 * MOST_INSTRUCTIONS,
};

struct blocks {
    struct decoder *decoder;
    struct block *newest;
    struct instruction draft[MOST_INSTRUCTIONS];
    bool are_stale;
    uint32_t splits[2]; /* that are put off */
    size_t split_count;
};

struct blocks *blocks_new(void) {
    struct blocks *blocks = allocate(sizeof *blocks);
    blocks->decoder = decoder_new();
    return blocks;
}

static int instructions_before_a_split(const struct memory *memory, uint32_t offset, int most) {
    int count = 0;
    do {
        offset += instruction_size(memory->data + offset);
    } while (++count < most && offset < memory->bytes &&
             !(memory->code_flags[offset / 2] & CODE_STARTS_BLOCK));
    return count;
}

struct block *block_begin(struct machine *machine, uint32_t address, uint8_t it_state, int *most) {
    struct memory *memory = memory_at(machine, address);
    const uint32_t offset = address - memory->base;
    const bool is_in_flash = memory->kind == MEMORY_FLASH;
    struct block *block = allocate(sizeof *block);
    *block = (struct block){
        .timed = {.address = address, .flash_offset = is_in_flash ? offset : NOT_IN_FLASH},
        .traits = BLOCK_OBSERVED | BLOCK_STEPPED | BLOCK_PROTECTED |
                  (is_in_flash ? BLOCK_IN_FLASH : BLOCK_IN_RAM) |
                  (memory->code_flags[offset / 2] & CODE_STARTS_BLOCK ? BLOCK_AT_SPLIT : 0),
        .end = address,
        .memory = memory,
        .it_state = it_state,
        .older = machine->blocks->newest,
    };
    if (machine->runs_singly) {
        block->traits |= BLOCK_SINGLE;
        *most = 1;
    } else {
        memory->code_flags[offset / 2] |= CODE_HEADS_BLOCK;
    }
    *most = instructions_before_a_split(
        memory, offset, *most < (int)MOST_INSTRUCTIONS ? *most : (int)MOST_INSTRUCTIONS);
    return machine->blocks->newest = block;
}

/* Byte by byte, because it may lie across two memories. The engine has fetched it already. */
static void fetch(struct machine *machine, uint32_t address, uint8_t code[4]) {
    for (unsigned i = 0; i < 2 || i < instruction_size(code); i++) {
        const struct memory *memory = memory_at(machine, address + i);
        code[i] = memory->data[address + i - memory->base];
        memory->code_flags[(address + i - memory->base) / 2] |= CODE_TRANSLATED;
    }
}

unsigned block_add_instruction(struct machine *machine, struct block *block) {
    const unsigned number = block->timed.count++;
    struct instruction *this = &machine->blocks->draft[number];
    uint8_t code[4] = {0};
    fetch(machine, block->end, code);
    *this = decode(machine->blocks->decoder, code, block->end, block->it_state);
    block->end += this->size;
    block->it_state = this->next_it_state;
    block->stack_growth += this->stack_growth;
    block->traits |= is_store(this->operation) ? BLOCK_STORES : 0;
    block->traits |= this->jumps_to_itself && number == 0 ? BLOCK_ENDLESS : 0;
    const bool may_be_first_float = this->uses_fpu && !block->is_fpu_checked;
    block->is_fpu_checked |= this->uses_fpu && !this->is_conditional;
    const bool is_for_the_core =
        may_be_first_float || this->operation == OP_SEND_EVENT || this->operation == OP_DIVIDE;
    const unsigned wanted =
        (machine->are_instructions_observed ? FOR_THE_OBSERVERS : 0) |
        (is_for_the_core ? FOR_THE_CORE : 0) |
        (meter_watches(&machine->meter, this, number > 0 ? this - 1 : NULL) ? FOR_THE_METER : 0);
    return wanted ? wanted | number : 0;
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

void block_execute(struct machine *machine, unsigned hook) {
    const unsigned number = hook % MOST_INSTRUCTIONS;
    const struct instruction *this = &running_block(machine)->timed.instructions[number];
    if (hook & FOR_THE_OBSERVERS) {
        TELL_OBSERVERS(machine, instruction, this);
    }
    if (hook & FOR_THE_CORE) {
        machine->core_type->before_instruction(machine, this);
    }
    if (hook & FOR_THE_METER) {
        meter_execute(&machine->meter, number, machine->registers);
    }
}

static void split_later(struct blocks *blocks, uint32_t address) {
    blocks->splits[blocks->split_count++] = address;
}

void blocks_split_and_restart(struct machine *machine, uint32_t address) {
    split_later(machine->blocks, address);
    machine_unwind(machine);
}

static __attribute__((noinline)) void look_closer(struct machine *machine, struct block *block) {
    const uint32_t traits = block->traits & machine->watched_traits;
    if (traits & BLOCK_IN_FLASH) {
        clock_wait_for_flash(machine);
    }
    if (machine->meter.cycles >= machine->next_event && !(traits & BLOCK_SINGLE)) {
        machine_unwind(machine);
    }
    if (traits & BLOCK_STEPPED && block->timed.count > 1) { /* a step is one block */
        split_later(machine->blocks, block->timed.address);
        blocks_split_and_restart(machine, block->timed.instructions[1].address);
    }
    if (traits & (BLOCK_STEPPED | BLOCK_AT_SPLIT | BLOCK_SINGLE)) {
        TELL_OBSERVERS(machine, at_split, block);
    }
    if (traits & BLOCK_PROTECTED) {
        machine->core_type->check_block(machine, block);
    }
    if (traits & BLOCK_IN_RAM) {
        machine_remark(machine, "code ran from RAM, where its timing is not validated");
        machine->watched_traits &= ~BLOCK_IN_RAM;
    }
    if (traits & BLOCK_STORES) {
        polling_disturb(machine);
    }
    if (traits & BLOCK_ENDLESS && !(traits & (BLOCK_STEPPED | BLOCK_SINGLE))) {
        TELL_OBSERVERS(machine, rests, block);
        clock_idle(machine, "the firmware has halted in an endless loop");
        machine_unwind(machine);
    }
    if (traits & BLOCK_OBSERVED) {
        TELL_OBSERVERS(machine, block, block);
    }
}

void block_enter_slowly(struct machine *machine, struct block *block) {
    meter_settle(&machine->meter, block->timed.address);
    if (block->traits & machine->watched_traits || machine->meter.cycles >= machine->next_event) {
        look_closer(machine, block);
    }
    meter_enter(&machine->meter, &block->timed);
}

void blocks_abandon(struct machine *machine) {
    if (machine->meter.running != NULL) {
        const unsigned instruction = running_instruction(machine);
        engine_set_it_state(machine->engine,
                            running_block(machine)->timed.instructions[instruction].it_state);
        meter_abandon(&machine->meter, instruction);
        TELL_OBSERVERS(machine, abandoned);
    }
}

void blocks_isolate(struct machine *machine) {
    if (machine->meter.running != NULL && running_block(machine)->timed.count > 1) {
        const struct instruction *this =
            &running_block(machine)->timed.instructions[running_instruction(machine)];
        split_later(machine->blocks, this->address);
        blocks_split_and_restart(machine, this->address + this->size);
    }
}

void blocks_split(struct machine *machine, uint32_t address) {
    const struct memory *memory = memory_at(machine, address);
    uint8_t *code_flags = memory ? &memory->code_flags[(address - memory->base) / 2] : NULL;
    if (code_flags != NULL && !(*code_flags & CODE_STARTS_BLOCK)) {
        *code_flags |= CODE_STARTS_BLOCK;
        if (*code_flags & CODE_TRANSLATED) {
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
            block->memory->code_flags[at / 2] &= (uint8_t)~CODE_TRANSLATED;
        }
        schedules_release(&block->timed);
        free((void *)block->timed.instructions);
        free(block->instruction_at);
    }
}

void blocks_update(struct machine *machine) {
    struct blocks *blocks = machine->blocks;
    if (blocks->are_stale) {
        release_all(machine);
        blocks->are_stale = false;
    }
    while (blocks->split_count > 0) {
        blocks_split(machine, blocks->splits[--blocks->split_count]);
    }
}
